/*
 * Ways to deepen the stack. The first argument names one, and the second says how many bytes it is
 * to take, roughly. A bank's table leaves the stack 4 KB.
 */
#include <alloca.h>
#include <e_lib.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

enum {
    FRAME_BYTES = 200
};

static volatile char table[4096] SECTION(".data_bank3");
static volatile int bytes;
static jmp_buf start;

static APART int touch(volatile char *array)
{
    return *array = table[0];
}

static APART int recursion(int left)
{
    volatile char array[FRAME_BYTES];
    return (left > FRAME_BYTES ? recursion(left - FRAME_BYTES) : 0) + touch(array);
}

/* The chip's compiler makes a loop of this. */
static APART int tail_call(int left)
{
    return left > 0 ? tail_call(left - 1 - table[0]) : 0;
}

static int by_pointer(int left);
static int (*volatile const next)(int) = by_pointer;

static int by_pointer(int left)
{
    volatile char array[FRAME_BYTES];
    return (left > FRAME_BYTES ? next(left - FRAME_BYTES) : 0) + touch(array);
}

/* Each turn gives its array back. */
static APART int variable_array(int length)
{
    for (int turn = 0; turn < 10; turn++) {
        volatile char array[length];
        touch(array);
    }
    return 0;
}

static APART int allocas(int left)
{
    for (; left > 0; left -= FRAME_BYTES)
        touch(alloca(FRAME_BYTES + table[0]));
    return 0;
}

static APART int jump_back(int left)
{
    volatile char array[FRAME_BYTES];
    if (left <= FRAME_BYTES)
        longjmp(start, 1);
    return jump_back(left - FRAME_BYTES) + touch(array);
}

static APART int jumps(int length)
{
    static volatile int turns;
    setjmp(start);
    return turns++ < 10 ? jump_back(length) : 0;
}

static APART int print(void)
{
    return printf("%.1f\n", (double)table[0]) < 0;
}

static APART int library(int length)
{
    volatile char array[length];
    return print() + touch(array);
}

static void __attribute__((interrupt)) on_timer(void)
{
    volatile char array[2048];
    touch(array);
    bytes = 0;
}

static APART int handler(int length)
{
    volatile char array[length];
    e_irq_attach(E_TIMER0_INT, on_timer);
    e_irq_mask(E_TIMER0_INT, E_FALSE);
    e_irq_set(E_SELF, E_SELF, E_TIMER0_INT);
    while (bytes)
        continue;
    return touch(array);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(int);
    } ways[] = {{"recursion", recursion},  {"tail_call", tail_call}, {"pointer", by_pointer},
                {"array", variable_array}, {"alloca", allocas},      {"longjmp", jumps},
                {"library", library},      {"handler", handler}};
    for (size_t i = 0; argc == 3 && i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) != 0)
            continue;
        for (const char *digit = argv[2]; *digit; digit++)
            bytes = bytes * 10 + *digit - '0';
        return ways[i].run(bytes);
    }
    return 1;
}
