/* The host program's framebuffer, which a core reaches at its physical address. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/util/size.h"

static size_t mapped_bytes;

void sim_framebuffer_map(void)
{
    const char *const path = getenv(SIM_FRAMEBUFFER_VARIABLE);
    const int fd = path ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY) : -1;
    if (fd < 0)
        return;
    /* The host may have closed it, and have some other file under that number. */
    const off_t bytes =
        fcntl(fd, F_GET_SEALS) == (F_SEAL_GROW | F_SEAL_SHRINK) ? lseek(fd, 0, SEEK_END) : 0;
    if (bytes > 0 && mmap((void *)SIM_FRAMEBUFFER_ADDRESS, (size_t)bytes, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_FIXED_NOREPLACE, fd, 0) != MAP_FAILED)
        mapped_bytes = (size_t)bytes;
    close(fd);
}

bool sim_framebuffer_explain(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES])
{
    if (!mapped_bytes || size_fits(address - SIM_FRAMEBUFFER_ADDRESS, bytes, mapped_bytes))
        return false;
    snprintf(reason, SIM_ERROR_BYTES,
             "%zu bytes at 0x%zx run past the end of the framebuffer, at 0x%zx", bytes, address,
             SIM_FRAMEBUFFER_ADDRESS + mapped_bytes);
    return true;
}
