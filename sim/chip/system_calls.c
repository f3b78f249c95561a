/*
 * The kernel knows nothing of sram.c's segments, so it is given global addresses for local ones.
 * i386 glibc enters the kernel through a pointer in each thread's control block, which leads here.
 */
#include <alloca.h>
#include <errno.h>
#include <limits.h>
#include <linux/net.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/chip/count.h"
#include "sim/chip/libc.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/together.h"
#include "sim/util/size.h"

/*
 * A shape has a letter for each argument of a call, or each word of a struct:
 *
 *   -  a number          v  iovecs, counted by the next word   s  the arguments of socketcall
 *   p  a pointer         m  a msghdr                           b  a pointer and a number
 *   l  an argv or envp   M  mmsghdrs, counted by the next word
 */
#define CALL(name, shape) [SYS_##name] = shape

/* clang-format off */
static const char *const shapes[] = {
    /* Files */
    CALL(read, "-p"), CALL(write, "-p"), CALL(pread64, "-p"), CALL(pwrite64, "-p"),
    CALL(readv, "-v"), CALL(writev, "-v"), CALL(preadv, "-v"), CALL(pwritev, "-v"),
    CALL(preadv2, "-v"), CALL(pwritev2, "-v"), CALL(vmsplice, "-v"), CALL(splice, "-p-p"),
    CALL(sendfile, "--p"), CALL(sendfile64, "--p"), CALL(copy_file_range, "-p-p"),
    CALL(_llseek, "---p"), CALL(ioctl, "--p"), CALL(pipe, "p"), CALL(pipe2, "p"),
    CALL(getdents, "-p"), CALL(getdents64, "-p"), CALL(fstat, "-p"), CALL(fstat64, "-p"),
    CALL(fstatfs, "-p"), CALL(fstatfs64, "--p"), CALL(fsetxattr, "-pp"), CALL(fgetxattr, "-pp"),
    CALL(flistxattr, "-p"), CALL(fremovexattr, "-p"), CALL(memfd_create, "p"),
    /* Paths */
    CALL(open, "p"), CALL(openat, "-p"), CALL(creat, "p"), CALL(access, "p"), CALL(faccessat, "-p"),
    CALL(link, "pp"), CALL(linkat, "-p-p"), CALL(symlink, "pp"), CALL(symlinkat, "p-p"),
    CALL(readlink, "pp"), CALL(readlinkat, "-pp"), CALL(unlink, "p"), CALL(unlinkat, "-p"),
    CALL(rename, "pp"), CALL(renameat, "-p-p"), CALL(renameat2, "-p-p"), CALL(mkdir, "p"),
    CALL(mkdirat, "-p"), CALL(rmdir, "p"), CALL(mknod, "p"), CALL(mknodat, "-p"), CALL(chdir, "p"),
    CALL(getcwd, "p"), CALL(chmod, "p"), CALL(fchmodat, "-p"), CALL(chown32, "p"),
    CALL(lchown32, "p"), CALL(fchownat, "-p"), CALL(truncate, "p"), CALL(truncate64, "p"),
    CALL(utime, "pp"), CALL(utimes, "pp"), CALL(futimesat, "-pp"), CALL(utimensat, "-pp"),
    CALL(stat, "pp"), CALL(stat64, "pp"), CALL(lstat, "pp"), CALL(lstat64, "pp"),
    CALL(fstatat64, "-pp"), CALL(statx, "-p--p"), CALL(statfs, "pp"), CALL(statfs64, "p-p"),
    CALL(setxattr, "ppp"), CALL(lsetxattr, "ppp"), CALL(getxattr, "ppp"), CALL(lgetxattr, "ppp"),
    CALL(listxattr, "pp"), CALL(llistxattr, "pp"), CALL(removexattr, "pp"),
    CALL(lremovexattr, "pp"), CALL(inotify_add_watch, "-p"), CALL(name_to_handle_at, "-pppp"),
    /* Sockets and queues */
    CALL(socketcall, "-s"), CALL(socketpair, "---p"), CALL(bind, "-p"), CALL(connect, "-p"),
    CALL(accept4, "-pp"), CALL(getsockname, "-pp"), CALL(getpeername, "-pp"),
    CALL(getsockopt, "---pp"), CALL(setsockopt, "---p"), CALL(sendto, "-p--p"),
    CALL(recvfrom, "-p--pp"), CALL(sendmsg, "-m"), CALL(recvmsg, "-m"), CALL(sendmmsg, "-M"),
    CALL(recvmmsg, "-M--p"), CALL(mq_open, "p--p"), CALL(mq_unlink, "p"), CALL(mq_notify, "-p"),
    CALL(mq_timedsend, "-p--p"), CALL(mq_timedreceive, "-p-pp"), CALL(mq_getsetattr, "-pp"),
    /* Waiting and time */
    CALL(poll, "p"), CALL(ppoll, "p-pp"), CALL(_newselect, "-pppp"), CALL(pselect6, "-ppppb"),
    CALL(epoll_ctl, "---p"), CALL(epoll_wait, "-p"), CALL(epoll_pwait, "-p--p"),
    CALL(nanosleep, "pp"), CALL(clock_nanosleep, "--pp"), CALL(time, "p"), CALL(times, "p"),
    CALL(gettimeofday, "pp"), CALL(clock_gettime, "-p"), CALL(clock_getres, "-p"),
    CALL(adjtimex, "p"), CALL(clock_adjtime, "-p"), CALL(setitimer, "-pp"), CALL(getitimer, "-p"),
    CALL(timer_create, "-pp"), CALL(timer_settime, "--pp"), CALL(timer_gettime, "-p"),
    CALL(timerfd_settime, "--pp"), CALL(timerfd_gettime, "-p"),
    /* Signals */
    CALL(rt_sigaction, "-pp"), CALL(rt_sigprocmask, "-pp"), CALL(rt_sigpending, "p"),
    CALL(rt_sigsuspend, "p"), CALL(rt_sigtimedwait, "ppp"), CALL(rt_sigqueueinfo, "--p"),
    CALL(rt_tgsigqueueinfo, "---p"), CALL(sigaltstack, "pp"), CALL(signalfd4, "-p"),
    /* Processes */
    CALL(execve, "pll"), CALL(execveat, "-pll"), CALL(waitpid, "-p"), CALL(wait4, "-p-p"),
    CALL(waitid, "--p-p"), CALL(uname, "p"), CALL(sysinfo, "p"), CALL(getrandom, "p"),
    CALL(getrusage, "-p"), CALL(getrlimit, "-p"), CALL(ugetrlimit, "-p"), CALL(setrlimit, "-p"),
    CALL(prlimit64, "--pp"), CALL(getgroups32, "-p"), CALL(getresuid32, "ppp"),
    CALL(getresgid32, "ppp"), CALL(capget, "pp"), CALL(capset, "pp"), CALL(getcpu, "pp"),
    CALL(sched_getparam, "-p"), CALL(sched_setparam, "-p"), CALL(sched_setscheduler, "--p"),
    CALL(sched_getaffinity, "--p"), CALL(sched_setaffinity, "--p"), CALL(sched_getattr, "-p"),
    CALL(sched_setattr, "-p"), CALL(sched_rr_get_interval, "-p"), CALL(perf_event_open, "p"),
    CALL(process_vm_readv, "-v-p"), CALL(process_vm_writev, "-v-p"), CALL(mincore, "p-p"),
    CALL(msync, "p"), CALL(mlock, "p"), CALL(mlock2, "p"), CALL(munlock, "p"),
    /* Older headers have no names for these. From shmctl: */
    [396] = "--p", [400] = "-p", [401] = "-p", [402] = "--p",
    /* From clock_gettime64, those with a 64-bit time: */
    [403] = "-p", [405] = "-p", [406] = "-p", [407] = "--pp", [408] = "-p", [409] = "--pp",
    [410] = "-p", [411] = "--pp", [412] = "-pp", [413] = "-ppppb", [414] = "p-pp", [417] = "-M--p",
    [418] = "-p--p", [419] = "-p-pp", [420] = "-p-p", [421] = "ppp", [423] = "-p",
    /* openat2, faccessat2, epoll_pwait2 and fchmodat2: */
    [437] = "-pp", [439] = "-p", [441] = "-p-pp", [452] = "-p",
};

/* These have a letter for every word, as the words are copied. */
static const char *const socket_shapes[] = {
    [SYS_BIND] = "-p-", [SYS_CONNECT] = "-p-", [SYS_ACCEPT] = "-pp", [SYS_ACCEPT4] = "-pp-",
    [SYS_GETSOCKNAME] = "-pp", [SYS_GETPEERNAME] = "-pp", [SYS_SOCKETPAIR] = "---p",
    [SYS_SEND] = "-p--", [SYS_RECV] = "-p--", [SYS_SENDTO] = "-p--p-", [SYS_RECVFROM] = "-p--pp",
    [SYS_SETSOCKOPT] = "---p-", [SYS_GETSOCKOPT] = "---pp", [SYS_SENDMSG] = "-m-",
    [SYS_RECVMSG] = "-m-", [SYS_SENDMMSG] = "-M--", [SYS_RECVMMSG] = "-M--p",
};
/* clang-format on */

enum {
    MOST_ARGUMENTS = 6,
    FUTEX_TIME64 = 422,
    FUTEX_COUNTING_COMMANDS = 1 << 3 | 1 << 4 | 1 << 5 | 1 << 12, /* have a count for a time */
    IPC_SEMCTL = 3,
    IPC_MSGRCV = 12,
};

/* A bit for each: the locks of 32 and 64 bits, the owner's struct, and the locks of open files. */
#define FCNTL_STRUCT_COMMANDS (7ULL << 5 | 7ULL << 12 | 3ULL << 15 | 7ULL << 36)

/* In these few, a command says which arguments are pointers. Null if there are none. */
static const char *shape_of_call(uintptr_t number, const uintptr_t arguments[MOST_ARGUMENTS])
{
    switch (number) {
    case SYS_futex:
    case FUTEX_TIME64:
        return FUTEX_COUNTING_COMMANDS >> arguments[1] % 32 & 1 ? "p---p" : "p--p";
    case SYS_fcntl:
    case SYS_fcntl64:
        return arguments[1] < 64 && FCNTL_STRUCT_COMMANDS >> arguments[1] & 1 ? "--p" : NULL;
    case SYS_prctl:
        return arguments[0] == PR_SET_NAME || arguments[0] == PR_GET_NAME ? "-p" : NULL;
    case SYS_ipc:
        if (arguments[0] == IPC_SEMCTL)
            return (uint8_t)arguments[3] == SETVAL ? NULL : "----b";
        return arguments[0] == IPC_MSGRCV ? "----b" : "----pp";
    default:
        return number < sizeof shapes / sizeof *shapes ? shapes[number] : NULL;
    }
}

/* Some words, over which the shape repeats. */
struct block {
    uintptr_t *words;
    const char *shape;
    size_t period, length;
};

static struct block block_of(uintptr_t *words, size_t count, const char *shape)
{
    const size_t period = strlen(shape);
    return (struct block){words, shape, period, count * period};
}

static char letter_at(const struct block *block, size_t index)
{
    return block->shape[index % block->period];
}

/* What a word points to, if that has pointers in its turn; otherwise no words. */
static struct block inner_block(const struct block *outer, size_t index)
{
    const uintptr_t *const word = &outer->words[index];
    uintptr_t *const words = (uintptr_t *)sim_libc_reachable(*word);
    size_t strings = 0;
    switch (*word < SIM_SRAM_NULL_BYTES ? '-' : letter_at(outer, index)) {
    case 'v':
        return block_of(words, word[1] <= IOV_MAX ? word[1] : 0, "p-");
    case 'm':
        return block_of(words, 1, "p-v-p--");
    case 'M':
        return block_of(words, size_min(word[1], IOV_MAX), "p-v-p---");
    case 'b':
        return block_of(words, 1, "p-");
    case 'l':
        while (words[strings])
            strings++;
        return block_of(words, strings + 1, "p");
    case 's':
        if (word[-1] < sizeof socket_shapes / sizeof *socket_shapes && socket_shapes[word[-1]])
            return block_of(words, 1, socket_shapes[word[-1]]);
        return (struct block){0};
    default:
        return (struct block){0};
    }
}

/* The kernel neither faults on a core that is yet to start, nor sees stores that a seed delays. */
static void prepare_remote(uintptr_t address)
{
    if (!sim_exact_is_dram(address))
        sim_together_end();
    if (sim_seed_is_on)
        sim_seed_reach(address);
}

/* The words that a copy needs, with the blocks below it; 0 if there is no local address. */
static size_t room_for(const struct block *block)
{
    size_t below = 0;
    bool has_local = false;
    for (size_t i = 0; i < block->length; i++) {
        if (letter_at(block, i) == '-')
            continue;
        if (sim_exact_is_remote(block->words[i]))
            prepare_remote(block->words[i]);
        const struct block inner = inner_block(block, i);
        below += room_for(&inner);
        has_local |= sim_sram_has(block->words[i]);
    }
    return has_local || below ? block->length + below : 0;
}

/* The program's structs may be constant, so the global addresses go in copies of them. */
static void copy_out(const struct block *block, uintptr_t *copy)
{
    uintptr_t *spare = copy + block->length;
    for (size_t i = 0; i < block->length; i++) {
        const struct block inner = inner_block(block, i);
        const size_t room = room_for(&inner);
        copy[i] = room                         ? (uintptr_t)spare
                  : letter_at(block, i) == '-' ? block->words[i]
                                               : sim_libc_reachable(block->words[i]);
        if (room)
            copy_out(&inner, spare);
        spare += room;
    }
}

/* The kernel leaves lengths and flags in a msghdr. */
static void copy_back(const struct block *block, const uintptr_t *copy)
{
    for (size_t i = 0; i < block->length; i++) {
        const struct block inner = inner_block(block, i);
        if (letter_at(block, i) == '-' && block->words[i] != copy[i])
            block->words[i] = copy[i];
        else if (strchr("smM", letter_at(block, i)) && copy[i] != (uintptr_t)inner.words)
            copy_back(&inner, (const uintptr_t *)copy[i]);
    }
}

static uintptr_t kernel_entry;

/* The registers of a call, as the stub has pushed them. */
struct call {
    uintptr_t number_then_result;
    uintptr_t arguments[MOST_ARGUMENTS];
};

__attribute__((visibility("hidden"))) void sim_system_call_stub(void);
__attribute__((visibility("hidden"))) void sim_system_call_return(void);
__attribute__((visibility("hidden"))) uintptr_t sim_system_call(struct call *call);

/*
 * Returns where the stub is to go on. A call with no local address goes to the kernel's entry with
 * no frame of ours, so that backtraces are as ever. Any other is made again, and is then such a
 * one.
 */
__attribute__((used)) uintptr_t sim_system_call(struct call *call)
{
    const char *const shape = shape_of_call(call->number_then_result, call->arguments);
    if (!shape)
        return kernel_entry;
    if (call->number_then_result == SYS_rt_sigprocmask)
        sim_sram_flatten();
    const struct block block = block_of(call->arguments, 1, shape);
    const int saved = errno;
    const size_t room = room_for(&block);
    if (room) {
        uintptr_t *const copy = alloca(room * sizeof *copy);
        struct call global = *call;
        copy_out(&block, copy);
        memcpy(global.arguments, copy, block.length * sizeof *copy);
        const uintptr_t *const words = global.arguments;
        const long result = syscall((long)call->number_then_result, words[0], words[1], words[2],
                                    words[3], words[4], words[5]);
        call->number_then_result = (uintptr_t)(result == -1 ? -errno : result);
        copy_back(&block, copy);
    }
    errno = saved;
    return room ? (uintptr_t)sim_system_call_return : kernel_entry;
}

/* Like the kernel, it changes no register but %eax. */
__asm__(".pushsection .text\n"
        ".globl sim_system_call_stub, sim_system_call_return\n"
        ".hidden sim_system_call_stub, sim_system_call_return\n"
        ".type sim_system_call_stub, @function\n"
        "sim_system_call_stub:\n"
        ".cfi_startproc\n"
        ".irp name, eax, ebp, edi, esi, edx, ecx, ebx, eax\n" /* the first is room for a jump */
        "    push %\\name; .cfi_adjust_cfa_offset 4\n"
        ".endr\n"
        ".cfi_offset %ebp, -12\n"
        "    mov %esp, %ebp; .cfi_def_cfa_register %ebp\n"
        "    sub $144, %esp; and $-16, %esp\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps %xmm\\n, 16 + 16 * \\n(%esp); .endr\n"
        "    mov %ebp, (%esp)\n"
        "    call sim_system_call\n"
        "    mov %eax, 28(%ebp)\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps 16 + 16 * \\n(%esp), %xmm\\n; .endr\n"
        "    mov %ebp, %esp; .cfi_def_cfa_register %esp\n"
        ".irp name, eax, ebx, ecx, edx, esi, edi, ebp\n"
        "    pop %\\name; .cfi_adjust_cfa_offset -4\n"
        ".endr\n"
        ".cfi_restore %ebp\n"
        "    ret; .cfi_adjust_cfa_offset -4\n"
        "sim_system_call_return:\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".size sim_system_call_stub, . - sim_system_call_stub\n"
        ".popsection");

/* After the PE has attached. Later threads inherit the pointer. */
__attribute__((constructor(102))) static void install(void)
{
    __asm__ volatile("mov %%gs:0x10, %0" : "=r"(kernel_entry));
    __asm__ volatile("mov %0, %%gs:0x10" : : "r"(sim_system_call_stub) : "memory");
    /* From glibc 2.41, a thread that another could cancel goes straight to the kernel. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
}
