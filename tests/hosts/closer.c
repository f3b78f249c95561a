/* A host that closes every descriptor after e_init, and opens files of its own in their place. */
#include <e-hal.h>
#include <fcntl.h>
#include <unistd.h>

#include "tests/expect.h"

int main(void)
{
    EXPECT_EQ(e_init(NULL), E_OK);
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < 8; i++) {
        FILE *const file = fopen("mine", "a");
        EXPECT(file);
        fputs("data\n", file); /* for exit to flush */
    }
    /* The lock on the table of regions must not fall on one of those files. */
    e_shm_get_shmtable();
    for (int fd = STDERR_FILENO + 1; fd <= STDERR_FILENO + 8; fd++) {
        struct flock lock = {.l_type = F_WRLCK};
        EXPECT(fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK);
    }
    return e_reset_system() == E_OK;
}
