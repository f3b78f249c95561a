#include "sim/util/safe_point.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/util/loaded.h"
#include "sim/util/size.h"

enum {
    SHORTEST_WAIT_US = 50,
    LONGEST_WAIT_US = 2000,
    HANDLER_LOOKS = 30,
    COMPUTING_LOOKS = 500,
    MOST_LOOKS = 2000,
};

/* The registers that tell of a system call. The kernel points `pc` back at one that is to resume.
 */
struct point {
    uintptr_t pc;
    long call, result;
};

#if defined(__x86_64__)
static const uint8_t system_call[] = {0x0f, 0x05};
static struct point point_of(const mcontext_t *cpu)
{
    return (struct point){(uintptr_t)cpu->gregs[REG_RIP], cpu->gregs[REG_RAX], cpu->gregs[REG_RAX]};
}
#elif defined(__i386__)
static const uint8_t system_call[] = {0xcd, 0x80};
static struct point point_of(const mcontext_t *cpu)
{
    return (struct point){(uintptr_t)cpu->gregs[REG_EIP], cpu->gregs[REG_EAX], cpu->gregs[REG_EAX]};
}
#elif defined(__aarch64__)
static const uint8_t system_call[] = {0x01, 0x00, 0x00, 0xd4};
static struct point point_of(const mcontext_t *cpu)
{
    return (struct point){cpu->pc, (long)cpu->regs[8], (long)cpu->regs[0]};
}
#elif defined(__arm__)
#ifdef __thumb__ /* as the C library then is too */
static const uint8_t system_call[] = {0x00, 0xdf};
#else
static const uint8_t system_call[] = {0x00, 0x00, 0x00, 0xef};
#endif
static struct point point_of(const mcontext_t *cpu)
{
    return (struct point){cpu->arm_pc, (long)cpu->arm_r7, (long)cpu->arm_r0};
}
#else /* Address 0 is in no library, so every point counts as safe. */
static const uint8_t system_call[] = {0};
static struct point point_of(const mcontext_t *cpu)
{
    (void)cpu;
    return (struct point){0};
}
#endif

static bool is_system_call(uintptr_t pc)
{
    return pc > sizeof system_call && memcmp((void *)pc, system_call, sizeof system_call) == 0;
}

static bool is_before_call(const struct point *point)
{
    return is_system_call(point->pc);
}

static bool is_after_call(const struct point *point)
{
    return is_system_call(point->pc - sizeof system_call);
}

static bool was_woken(const struct point *point)
{
    return is_after_call(point) && point->result == -EINTR;
}

/* In or just after a system call that is no write. A write's result is its count, never 0. */
static bool is_waiting(const struct point *point)
{
    if (is_before_call(point))
        return point->call != SYS_write && point->call != SYS_writev &&
               point->call != SYS_pwrite64 && point->call != SYS_pwritev;
    return was_woken(point) || (is_after_call(point) && point->result == 0);
}

/* The C library does, and so does code that has putc_unlocked inlined. */
static bool names_overflow(const struct dl_phdr_info *object)
{
    static const char name[] = "\0__overflow";
    const uintptr_t names = sim_loaded_tag(object, DT_STRTAB);
    return names && sim_loaded_segment(object, PT_LOAD, names) &&
           memmem((void *)names, sim_loaded_tag(object, DT_STRSZ), name, sizeof name);
}

static bool is_in_runtime(uintptr_t pc)
{
    struct dl_phdr_info object;
    if (!sim_loaded_find(pc, &object))
        return false;
    /* The runtimes, and what they call as they write: a sanitizer's write, the vDSO, the linker. */
    const uintptr_t landmarks[] = {(uintptr_t)sim_cxx_flush, (uintptr_t)sim_fortran_flush,
                                   (uintptr_t)write, getauxval(AT_SYSINFO_EHDR),
                                   getauxval(AT_BASE)};
    for (size_t i = 0; i < sizeof landmarks / sizeof *landmarks; i++)
        if (landmarks[i] && sim_loaded_segment(&object, PT_LOAD, landmarks[i]))
            return true;
    return names_overflow(&object);
}

/* A signal handler blocks its own signal, and may have interrupted a write in its turn. */
static bool may_be_in_handler(const ucontext_t *context)
{
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&context->uc_sigmask, number) == 1 &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN)
            return true;
    return false;
}

static uintptr_t hash_registers(const mcontext_t *cpu)
{
    enum {
        GENERAL_BYTES = 272 /* they come first, and fit this on every processor above */
    };
    uintptr_t hash = 0;
    for (size_t i = 0; i < size_min(sizeof *cpu, GENERAL_BYTES); i++)
        hash = hash * 31 + ((const uint8_t *)cpu)[i];
    return hash;
}

/* False if the thread has not run since the last look, or is still held up by a slow reader. */
static bool has_moved(struct sim_looks *looks, const ucontext_t *context, bool in_call)
{
    const uintptr_t registers = hash_registers(&context->uc_mcontext);
    const bool same = looks->wait_us && registers == looks->registers;
    looks->registers = registers;
    looks->wait_us =
        same ? (uint32_t)size_min((size_t)looks->wait_us * 2, LONGEST_WAIT_US) : SHORTEST_WAIT_US;
    return !same || (looks->wait_us == LONGEST_WAIT_US && !in_call);
}

enum sim_safety sim_safe_point_look(struct sim_looks *looks, const ucontext_t *context)
{
    const struct point point = point_of(&context->uc_mcontext);
    const bool in_runtime = is_in_runtime(point.pc);
    if (in_runtime && was_woken(&point)) /* now or never: the program would see its sleep end */
        return SIM_SAFE_NOW;
    const bool in_call = in_runtime && (is_before_call(&point) || is_after_call(&point));
    const bool moved = has_moved(looks, context, in_call);

    /* A handler soon returns. If the thread stays as it is, it has only blocked the signal. */
    looks->in_handler = may_be_in_handler(context) ? looks->in_handler + 1 : 0;
    if (looks->in_handler > 0 && looks->in_handler < HANDLER_LOOKS)
        return SIM_SAFE_LATER;
    if (!in_runtime || is_waiting(&point))
        return SIM_SAFE_NOW;
    if (!moved)
        return SIM_SAFE_LATER;

    /* A thread that goes this long with no system call is not writing, but in memset or the like.
     */
    looks->since_call = in_call ? 0 : looks->since_call + 1;
    if (looks->since_call >= COMPUTING_LOOKS)
        return SIM_SAFE_NOW;
    return ++looks->count < MOST_LOOKS ? SIM_SAFE_LATER : SIM_SAFE_NEVER;
}

bool sim_interrupted_in_futex(const ucontext_t *context)
{
    const struct point point = point_of(&context->uc_mcontext);
    return point.call == SYS_futex && is_before_call(&point);
}
