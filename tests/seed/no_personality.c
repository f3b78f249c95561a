/* Preloaded, this refuses to turn address randomization off, as Docker does by default. */
#include <errno.h>
#include <sys/personality.h>

int personality(unsigned long persona)
{
    if (persona == 0xffffffff || !(persona & ADDR_NO_RANDOMIZE))
        return 0;
    errno = EPERM;
    return -1;
}
