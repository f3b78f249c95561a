#include "host/daemon/stack.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 2 << 20
};

static struct {
    int (*run)(void *argument);
    int result;
    void *argument;
    ucontext_t caller, callee;
} call;

static void enter(void)
{
    call.result = call.run(call.argument);
}

int host_run_with_stack(int (*run)(void *argument), void *argument)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= STACK_BYTES)
        return run(argument);
    void *const stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return run(argument);
    call.run = run;
    call.argument = argument;
    getcontext(&call.callee);
    call.callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    call.callee.uc_link = &call.caller;
    makecontext(&call.callee, enter, 0);
    swapcontext(&call.caller, &call.callee);
    return call.result;
}
