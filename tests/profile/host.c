/* Runs ./elib twice on the 2x2 workgroup at row 1, col 2. */
#include <e-hal.h>
#include <e-loader.h>
#include <unistd.h>

#include "tests/expect.h"

int main(void)
{
    e_epiphany_t group;
    EXPECT_EQ(e_init(NULL), E_OK);
    EXPECT_EQ(e_open(&group, 1, 2, 2, 2), E_OK);
    for (int run = 0; run < 2; run++) {
        EXPECT_EQ(e_load_group("elib", &group, 0, 0, 2, 2, E_TRUE), E_OK);
        for (unsigned core = 0; core < 4; core++)
            for (int done = 0; !done; usleep(1000))
                e_read(&group, core / 2, core % 2, 0x7000, &done, sizeof done);
    }
    e_close(&group);
    return e_finalize() != E_OK;
}
