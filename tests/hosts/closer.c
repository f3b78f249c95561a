/* A host that closes every descriptor after e_init, and opens files of its own in their place. */
#include <e-hal.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    if (e_init(NULL) != E_OK)
        return 1;
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < 8; i++) {
        FILE *const file = fopen("mine", "a");
        if (!file)
            return 1;
        fputs("data\n", file); /* for exit to flush */
    }
    return e_reset_system() == E_OK;
}
