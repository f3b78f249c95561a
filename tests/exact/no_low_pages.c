/* Preloaded, this makes mmap refuse what a system with vm.mmap_min_addr=65536 does. */
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset)
{
    if (addr && (uintptr_t)addr < 65536) {
        errno = EPERM;
        return MAP_FAILED;
    }
    return (void *)syscall(SYS_mmap2, addr, len, prot, flags, fd, (long)(offset / 4096));
}
