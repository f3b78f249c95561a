/*
 * The C library's ways to open and control a file, which lead a host to the board's devices and
 * never to the machine's. They are defined by their symbols, since the headers rename some of them.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/ioctl.h>
#include <linux/major.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "host/sdk/hal/framebuffer.h"

typedef FILE *stream_opener(const char *path, const char *mode);
typedef FILE *stream_reopener(const char *path, const char *mode, FILE *stream);

SIM_INTERPOSES int hal_open(const char *path, int flags, ...) __asm__("open");
SIM_INTERPOSES int hal_openat(int folder, const char *path, int flags, ...) __asm__("openat");
SIM_INTERPOSES int hal_fortified_open(const char *path, int flags) __asm__("__open_2");
SIM_INTERPOSES int hal_fortified_openat(int folder, const char *path,
                                        int flags) __asm__("__openat_2");
SIM_INTERPOSES int hal_creat(const char *path, mode_t mode) __asm__("creat");
SIM_INTERPOSES stream_opener hal_fopen __asm__("fopen");
SIM_INTERPOSES stream_opener hal_fopen64 __asm__("fopen64");
SIM_INTERPOSES stream_reopener hal_freopen __asm__("freopen");
SIM_INTERPOSES stream_reopener hal_freopen64 __asm__("freopen64");
SIM_INTERPOSES int hal_ioctl(int fd, unsigned long request, ...) __asm__("ioctl");

/* As in musl, every open allows a large file, so these are the same functions. */
#define ALSO_AS(symbol, same) __asm__(symbol) __attribute__((alias(same)))
SIM_INTERPOSES __typeof__(hal_open) hal_open64 ALSO_AS("open64", "open");
SIM_INTERPOSES __typeof__(hal_openat) hal_openat64 ALSO_AS("openat64", "openat");
SIM_INTERPOSES __typeof__(hal_fortified_open) hal_fortified_open64 ALSO_AS("__open64_2",
                                                                           "__open_2");
SIM_INTERPOSES __typeof__(hal_fortified_openat) hal_fortified_openat64 ALSO_AS("__openat64_2",
                                                                               "__openat_2");
SIM_INTERPOSES __typeof__(hal_creat) hal_creat64 ALSO_AS("creat64", "creat");

/* glibc's other name for fopen, which a static program also has. */
stream_opener libc_fopen __asm__("_IO_fopen");

enum device {
    ORDINARY,
    FRAMEBUFFER,
    PHYSICAL_MEMORY
};

static enum device device_at(int folder, const char *path)
{
    static const char *const names[] = {"/dev/fb0", "/dev/fb", "/dev/fb/0", "/dev/graphics/fb0"};
    for (size_t i = 0; path && i < sizeof names / sizeof *names; i++)
        if (strcmp(path, names[i]) == 0)
            return FRAMEBUFFER;
    const int saved = errno;
    struct stat64 file;
    const bool is_device = path && fstatat64(folder, path, &file, 0) == 0 && S_ISCHR(file.st_mode);
    errno = saved;
    if (is_device && major(file.st_rdev) == FB_MAJOR)
        return FRAMEBUFFER;
    return is_device && file.st_rdev == makedev(MEM_MAJOR, 1) ? PHYSICAL_MEMORY : ORDINARY;
}

static int open_device(enum device device, int flags)
{
    if (device == FRAMEBUFFER)
        return hal_framebuffer_open(flags);
    host_complain("/dev/mem is refused: the board's addresses mean something else on this machine");
    errno = EPERM;
    return -1;
}

static int open_file(int folder, const char *path, int flags, mode_t mode)
{
    const enum device device = device_at(folder, path);
    return device == ORDINARY ? (int)syscall(SYS_openat, folder, path, flags | O_LARGEFILE, mode)
                              : open_device(device, flags);
}

static int open_with_mode(int folder, const char *path, int flags, va_list arguments)
{
    const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    return open_file(folder, path, flags, has_mode ? va_arg(arguments, mode_t) : 0);
}

int hal_open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const int fd = open_with_mode(AT_FDCWD, path, flags, arguments);
    va_end(arguments);
    return fd;
}

int hal_openat(int folder, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const int fd = open_with_mode(folder, path, flags, arguments);
    va_end(arguments);
    return fd;
}

int hal_fortified_open(const char *path, int flags)
{
    return open_file(AT_FDCWD, path, flags, 0);
}

int hal_fortified_openat(int folder, const char *path, int flags)
{
    return open_file(folder, path, flags, 0);
}

int hal_creat(const char *path, mode_t mode)
{
    return open_file(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static FILE *open_stream(const char *symbol, const char *path, const char *mode)
{
    const enum device device = device_at(AT_FDCWD, path);
    if (device == ORDINARY) {
        stream_opener *next = NULL;
        *(void **)&next = dlsym(RTLD_NEXT, symbol);
        return (next ? next : libc_fopen)(path, mode);
    }
    int fd = open_device(device, O_RDWR | (strchr(mode, 'e') ? O_CLOEXEC : 0));
    FILE *stream = fd < 0 ? NULL : fdopen(fd, mode);
    if (!stream)
        host_close(&fd);
    return stream;
}

FILE *hal_fopen(const char *path, const char *mode)
{
    return open_stream("fopen", path, mode);
}

FILE *hal_fopen64(const char *path, const char *mode)
{
    return open_stream("fopen64", path, mode);
}

/*
 * For a device, the C library gives the stream its new mode, and we then change its descriptor. A
 * static program has no other freopen, so there any stream keeps the direction that it had.
 */
static FILE *reopen_stream(const char *symbol, const char *path, const char *mode, FILE *stream)
{
    stream_reopener *next = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, symbol);
    if (next && device_at(AT_FDCWD, path) == ORDINARY)
        return next(path, mode, stream);
    if (next ? !next("/dev/null", mode, stream) : fflush(stream) != 0)
        return NULL;
    clearerr(stream);
    if (!path)
        return stream;
    FILE *const opened = open_stream("fopen64", path, mode);
    if (!opened)
        return NULL;
    const int fd = dup3(fileno(opened), fileno(stream), strchr(mode, 'e') ? O_CLOEXEC : 0);
    fclose(opened);
    return fd < 0 ? NULL : stream;
}

FILE *hal_freopen(const char *path, const char *mode, FILE *stream)
{
    return reopen_stream("freopen", path, mode, stream);
}

FILE *hal_freopen64(const char *path, const char *mode, FILE *stream)
{
    return reopen_stream("freopen64", path, mode, stream);
}

int hal_ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return _IOC_TYPE(request) == 'F' && hal_is_framebuffer(fd)
               ? hal_framebuffer_control(request, argument)
               : (int)syscall(SYS_ioctl, fd, request, argument);
}
