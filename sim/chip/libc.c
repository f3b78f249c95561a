/*
 * The kernel knows nothing of sram.c's segments, and the C library's code takes two signals each
 * time that it turns from SRAM to other memory. So these functions stand in front of the C
 * library's, and give it global addresses for local ones. Any other still works, through sram.c.
 */
#include "sim/chip/libc.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "sim/chip/access.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/sram.h"
#include "sim/chip/twin/twin.h"

/* Which arguments are pointers, whether the result points into the first, and what tools see. */
enum {
    P1 = 1 << 0,
    P2 = 1 << 1,
    P3 = 1 << 2,
    P4 = 1 << 3,
    P5 = 1 << 4,
    INTO_FIRST = 1 << 8,
    FILLS = 1 << 9,   /* the first argument, with as many bytes as the third says */
    COPIES = 1 << 10, /* likewise, from the second */
    MOST_ARGUMENTS = 6
};

/* clang-format off */
#define FUNCTIONS(X) \
    /* These are called often. */ \
    X(memcpy, P1 | P2 | INTO_FIRST | COPIES) X(memmove, P1 | P2 | INTO_FIRST | COPIES) \
    X(mempcpy, P1 | P2 | INTO_FIRST | COPIES) X(memset, P1 | INTO_FIRST | FILLS) \
    X(memchr, P1 | INTO_FIRST) X(memcmp, P1 | P2) \
    X(bcopy, P1 | P2) X(bzero, P1) \
    X(strlen, P1) X(strnlen, P1) X(strcmp, P1 | P2) X(strncmp, P1 | P2) \
    X(strcpy, P1 | P2 | INTO_FIRST) X(strncpy, P1 | P2 | INTO_FIRST) \
    X(stpcpy, P1 | P2 | INTO_FIRST) X(strcat, P1 | P2 | INTO_FIRST) \
    X(strncat, P1 | P2 | INTO_FIRST) X(strchr, P1 | INTO_FIRST) X(strrchr, P1 | INTO_FIRST) \
    X(strstr, P1 | P2 | INTO_FIRST) \
    X(__memcpy_chk, P1 | P2 | INTO_FIRST) X(__memmove_chk, P1 | P2 | INTO_FIRST) \
    X(__memset_chk, P1 | INTO_FIRST) \
    /* These hand their pointers to the kernel. */ \
    X(read, P2) X(write, P2) X(pread, P2) X(pwrite, P2) X(pread64, P2) X(pwrite64, P2) \
    X(__read_chk, P2) X(__pread_chk, P2) X(__fread_chk, P1) \
    X(fread, P1) X(fwrite, P1) X(fread_unlocked, P1) X(fwrite_unlocked, P1) \
    X(puts, P1) X(fputs, P1) X(setbuf, P2) X(setvbuf, P2) X(setbuffer, P2) \
    X(open, P1) X(open64, P1) X(openat, P2) X(creat, P1) X(fopen, P1) X(fopen64, P1) \
    X(tmpnam, P1 | INTO_FIRST) X(system, P1) X(freopen64, P1) \
    X(freopen, P1) X(mkstemp, P1) X(access, P1) X(chdir, P1) X(chmod, P1) X(mkdir, P1) \
    X(rmdir, P1) X(remove, P1) X(unlink, P1) X(link, P1 | P2) X(rename, P1 | P2) \
    X(readlink, P1 | P2) X(getcwd, P1 | INTO_FIRST) X(pipe, P1) X(poll, P1) \
    X(stat, P1 | P2) X(lstat, P1 | P2) X(fstat, P2) X(times, P1) X(uname, P1) \
    X(gethostname, P1) X(getrandom, P1) X(getentropy, P1) X(nanosleep, P1 | P2) \
    X(clock_nanosleep, P3 | P4) X(getrusage, P2) X(pipe2, P1) X(socketpair, P4) \
    X(send, P2) X(recv, P2) X(select, P2 | P3 | P4 | P5) \
    X(sendto, P2 | P5) X(fputs_unlocked, P1) X(perror, P1) X(ioctl, P3) X(opendir, P1) \
    X(stat64, P1 | P2) X(lstat64, P1 | P2) X(fstat64, P2) X(fstatat, P2 | P3) \
    X(fstatat64, P2 | P3) X(openat64, P2) X(creat64, P1) X(truncate, P1) X(truncate64, P1) \
    X(symlink, P1 | P2) X(unlinkat, P2) X(mkfifo, P1) X(getrlimit, P2) X(getrlimit64, P2) \
    X(__open_2, P1) X(__open64_2, P1) X(__pread64_chk, P2) X(__fread_unlocked_chk, P1)
/* clang-format on */

/* On i386 every argument is words on the stack, and a function ignores those beyond its own. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

void *sim_libc_find(const char *name)
{
    /* RTLD_NEXT would find a function's oldest version, before glibc 2.36. */
    return dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
}

static inline void make_reachable(unsigned kinds, uintptr_t words[MOST_ARGUMENTS])
{
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (kinds >> i & 1)
            words[i] = sim_libc_reachable(words[i]);
}

static inline uintptr_t forward(any_function *function, unsigned kinds,
                                uintptr_t words[MOST_ARGUMENTS])
{
    const uintptr_t first = words[0];
    make_reachable(kinds, words);
    const uintptr_t result = function(words[0], words[1], words[2], words[3], words[4], words[5]);
    return (kinds & INTO_FIRST) && result ? result - (words[0] - first) : result;
}

static inline void show_to_tools(const char *name, unsigned kinds, uintptr_t to, uintptr_t from,
                                 size_t bytes, const void *site)
{
    if ((kinds & (COPIES | FILLS)) && sim_sram_is_program_code(site)) {
        if (kinds & COPIES)
            sim_twin_check_use(from, bytes, site);
        sim_twin_check_use(to, bytes, site);
    }
    if (sim_seed_is_on && !(kinds & (COPIES | FILLS)) && sim_sram_is_program_code(site)) {
        sim_seed_reach(kinds & P1 ? to : 0);
        sim_seed_reach(kinds & P2 ? from : 0);
    }
    if ((kinds & COPIES) && epimesh_watching)
        sim_access_see_call(name, from, bytes, SIM_USE_LOAD, site);
    if ((kinds & (COPIES | FILLS)) && epimesh_watching)
        sim_access_see_call(name, to, bytes, SIM_USE_STORE, site);
}

/* Another library's constructor may call one of these before ours has run. */
#define DEFINE(name, kinds)                                                                        \
    static any_function *real_##name;                                                              \
    SIM_EXPORTED any_function sim_libc_##name __asm__(#name);                                      \
    uintptr_t sim_libc_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,     \
                              uintptr_t f)                                                         \
    {                                                                                              \
        show_to_tools(#name, kinds, a, b, c, __builtin_return_address(0));                         \
        return forward(real_##name ? real_##name : (any_function *)sim_libc_find(#name), kinds,    \
                       (uintptr_t[]){a, b, c, d, e, f});                                           \
    }
FUNCTIONS(DEFINE)

static unsigned pointers_of_system_call(long number)
{
    switch (number) {
    case SYS_read:
    case SYS_write:
    case SYS_pread64:
    case SYS_pwrite64:
    case SYS_openat:
    case SYS_clock_gettime:
        return P2;
    case SYS_open:
    case SYS_unlink:
    case SYS_getcwd:
    case SYS_getrandom:
    case SYS_pipe:
    case SYS_uname:
        return P1;
    case SYS_gettimeofday:
    case SYS_nanosleep:
        return P1 | P2;
    default:
        return 0;
    }
}

typedef long system_call(long number, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                         uintptr_t);
static system_call *real_syscall;

SIM_EXPORTED system_call sim_libc_syscall __asm__("syscall");

long sim_libc_syscall(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,
                      uintptr_t f)
{
    uintptr_t words[] = {a, b, c, d, e, f};
    make_reachable(pointers_of_system_call(number), words);
    system_call *const function =
        real_syscall ? real_syscall : (system_call *)sim_libc_find("syscall");
    return function(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static ssize_t transfer_parts(long number, int fd, const struct iovec *parts, int count)
{
    const size_t used = count > 0 && count <= IOV_MAX && parts ? (size_t)count : 0;
    struct iovec copies[IOV_MAX];
    for (size_t i = 0; i < used; i++)
        copies[i] = (struct iovec){(void *)sim_libc_reachable((uintptr_t)parts[i].iov_base),
                                   parts[i].iov_len};
    return sim_libc_syscall(number, (uintptr_t)fd, (uintptr_t)(used ? copies : parts),
                            (uintptr_t)count, 0, 0, 0);
}

SIM_EXPORTED ssize_t readv(int fd, const struct iovec *iovec, int count)
{
    return transfer_parts(SYS_readv, fd, iovec, count);
}

SIM_EXPORTED ssize_t writev(int fd, const struct iovec *iovec, int count)
{
    return transfer_parts(SYS_writev, fd, iovec, count);
}

/* A signal handler could not look them up. */
__attribute__((constructor(101))) static void find_all(void)
{
#define FIND(name, kinds) real_##name = sim_libc_find(#name);
    FUNCTIONS(FIND)
    real_syscall = sim_libc_find("syscall");
}
