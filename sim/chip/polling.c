#include "sim/chip/polling.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/chip/filter.h"
#include "sim/chip/progress.h"
#include "sim/chip/sram.h"
#include "sim/chip/tick.h"
#include "sim/util/size.h"

enum {
    LONGEST_LAP = 256, /* in points passed */
    /* A point goes after this many passes with no yield: */
    FIRST_CREDIT = 1024,
    PROVEN_CREDIT = 4096,
    YIELDS_PER_CHECK = 255,
    /* A point that goes has cost about half a tick, so they are set again ever more rarely. */
    TICKS_PER_POINT = 8,
    MOST_TICKS_PER_POINT = 256,
    FRAME_BYTES = 256,
    MOST_LOADS = 16,
    TICKS_PER_RENEWAL = 256, /* in a wait, which may be work that only a missing point would show */
    SLOW_YIELD_CYCLES = 1000 * SIM_CHIP_MEGAHERTZ,
    /* Naps take the place of yields after such a one, and for longer if the next is slow too. */
    SHORTEST_BAN_CYCLES = 4 * SLOW_YIELD_CYCLES,
    LONGEST_BAN_CYCLES = 64 * SHORTEST_BAN_CYCLES,
    TICKS_BEFORE_NAPS = 32,
    FIRST_NAP_US = 60,
    NAP_GROWTH_US = 8,
    LONGEST_NAP_US = 1000,
};

/* hooks.awk's `cmpb $width, epimesh_passes(%eax)`, or a call with two idle prefixes in its place.
 */
struct __attribute__((packed)) instruction {
    uint16_t opcode;
    union __attribute__((packed)) {
        struct __attribute__((packed)) {
            uint32_t table;
            uint8_t width;
        };
        struct __attribute__((packed)) {
            uint8_t call;
            uint32_t distance;
        };
    };
};

static const struct instruction comparison = {0xb880, {{SIM_FILTER_AT, 0}}};

/* By the address of its instruction, of which no two start in one such piece of code. */
static struct point {
    int16_t credit;
    uint8_t width;
    uint8_t unchecked_yields; /* that are left */
} * points;
static size_t missing_points;
static char *code;
static size_t code_bytes;

/* Brent's search for a cycle: a state that is kept for ever longer, in case it comes again. */
static struct {
    uint32_t state, passes, span;
    uintptr_t stack;
} mark;
static struct wait {
    size_t ticks, naps, loads;
    size_t working_laps; /* since a check first found a change */
} wait;
static struct iovec loads[MOST_LOADS]; /* in this lap, from DRAM and malloc's memory */
static volatile bool has_yielded;

/* What the entry has pushed. The program's frames follow. */
struct frame {
    uint32_t vectors[32];
    uint32_t general[7], eax; /* from %edi down */
    struct instruction *after;
};

SIM_EXPORTED void epimesh_poll_point(void);
__attribute__((visibility("hidden"))) bool sim_polling_pass(const struct frame *frame);

/* Like the comparison, it sets the carry flag if the hook is to be called. */
__asm__(".pushsection .text\n"
        ".globl epimesh_poll_point\n"
        ".type epimesh_poll_point, @function\n"
        "epimesh_poll_point:\n"
        ".cfi_startproc\n"
        "    pusha; .cfi_adjust_cfa_offset 32; .cfi_offset %ebp, -28\n"
        "    lea -128(%esp), %ebp; .cfi_def_cfa %ebp, 164\n"
        "    lea -16(%ebp), %esp; and $-16, %esp\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups %xmm\\n, 16 * \\n(%ebp); .endr\n"
        "    mov %ebp, (%esp)\n"
        "    call sim_polling_pass\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups 16 * \\n(%ebp), %xmm\\n; .endr\n"
        "    neg %al\n"
        "    lea 128(%ebp), %esp; .cfi_def_cfa %esp, 36\n"
        "    popa; .cfi_adjust_cfa_offset -32; .cfi_restore %ebp\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".size epimesh_poll_point, . - epimesh_poll_point\n"
        ".popsection");

static struct point *point_at(const struct instruction *site)
{
    return &points[(size_t)((const char *)site - code) / sizeof *site];
}

/* In one store, as an interrupt's handler may run the same code. */
static void rewrite(struct instruction *site, struct instruction with)
{
    typedef uint64_t bytes __attribute__((aligned(8)));
    bytes word = *(volatile bytes *)site;
    __builtin_memcpy(&word, &with, sizeof with);
    __atomic_store_n((bytes *)site, word, __ATOMIC_RELAXED);
}

/* The mark moves to the outermost frame, so that a core does not yield halfway through a copy. */
static bool has_come_round(const struct frame *frame)
{
    const uintptr_t stack = (uintptr_t)frame;
    const uint32_t state =
        sim_progress_sum(frame, size_min(sizeof *frame + FRAME_BYTES, SIM_STACK_END - stack));
    if (state == mark.state) {
        mark.passes = 0;
        return true;
    }
    if (++mark.passes > mark.span) {
        mark.span = mark.span < LONGEST_LAP ? 2 * mark.span + 1 : 0;
    } else if (stack <= mark.stack) {
        return false;
    }
    mark.state = state;
    mark.stack = stack;
    mark.passes = 0;
    wait = (struct wait){0};
    return false;
}

/*
 * A process that never yields, such as a host that polls mapped memory, keeps a CPU that it is
 * given for milliseconds. A core that wakes from a nap takes the CPU back.
 */
static void give_way(void)
{
    static uint64_t banned_until;
    static size_t ban;
    const uint64_t before = sim_cycles_now();
    if (before < banned_until || wait.ticks > TICKS_BEFORE_NAPS) {
        const size_t nap_us = size_min(FIRST_NAP_US + NAP_GROWTH_US * wait.naps++, LONGEST_NAP_US);
        clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, (long)nap_us * 1000}, NULL);
        return;
    }
    sched_yield();
    const uint64_t after = sim_cycles_now();
    if (after - before > SLOW_YIELD_CYCLES) {
        ban = before - banned_until < ban ? size_min(4 * ban, LONGEST_BAN_CYCLES)
                                          : SHORTEST_BAN_CYCLES;
        banned_until = after + ban;
    }
}

/* sim_exact_slot_of reads the segment's header, which makes each handover a tenth slower. */
static bool may_be_in_core(uintptr_t address)
{
    const uintptr_t row = address >> (SIM_CHIP_WINDOW_BITS + SIM_CHIP_COL_BITS);
    return sim_exact_is_local(address) ||
           (row - SIM_CHIP_FIRST_ROW < sim_chip_side(SIM_CHIP_E64) && !sim_exact_is_dram(address));
}

/* The last byte of the movzwl before a point names the address's register, or (%esp). */
static void note_load(const struct frame *frame, const struct point *point)
{
    const uint8_t operand = ((const uint8_t *)(frame->after - 1))[-1];
    const uintptr_t address =
        operand == 0x24 ? *(const uintptr_t *)(frame + 1) : frame->general[7 - operand % 8];
    const size_t count = wait.loads;
    if (count < MOST_LOADS && !may_be_in_core(address)) {
        loads[count] = (struct iovec){(void *)address, point->width};
        wait.loads = count + 1;
    }
}

/* A loop's count may be anywhere. The kernel repeats the loads, as a block may have gone. */
static bool has_got_anywhere(const struct frame *frame)
{
    static uint32_t memory, rest;
    uint64_t values[MOST_LOADS] = {0};
    if (wait.loads > 0)
        process_vm_readv(getpid(), &(struct iovec){values, sizeof values}, 1, loads, wait.loads, 0);
    const uint32_t before = rest;
    rest = sim_progress_sum(values, sizeof values) +
           sim_progress_sum(frame, SIM_STACK_END - (uintptr_t)frame);
    return sim_progress_memory_has_changed(&memory) || rest != before;
}

/*
 * Reading all the memory takes longer than a yield, so it is done only now and then. In a loop that
 * works it is done ever more rarely, until the points have gone together: any may show the work.
 */
static void yield_if_idle(const struct frame *frame, struct point *point)
{
    const size_t laps = wait.working_laps;
    if (laps & (laps - 1)) {
        wait = (struct wait){.working_laps = (laps + 1) % FIRST_CREDIT};
        return;
    }
    if (point->unchecked_yields > 0) {
        point->unchecked_yields--;
    } else if (has_got_anywhere(frame)) {
        point->credit = (int16_t)size_min((size_t)point->credit, FIRST_CREDIT);
        wait = (struct wait){.working_laps = laps + 1};
        return;
    } else {
        point->unchecked_yields = YIELDS_PER_CHECK;
    }
    point->credit = PROVEN_CREDIT;
    wait.loads = wait.working_laps = 0;
    has_yielded = true;
    give_way();
}

__attribute__((used)) bool sim_polling_pass(const struct frame *frame)
{
    struct instruction *const site = frame->after - 1;
    struct point *const point = point_at(site);
    const bool is_on_stack = (uintptr_t)frame >= SIM_STACK_AT && (uintptr_t)frame < SIM_STACK_END;
    if (--point->credit < 0 || !is_on_stack || sim_tick_is_debugged()) {
        struct instruction restored = comparison;
        restored.width = point->width;
        rewrite(site, restored);
        missing_points++;
    } else {
        note_load(frame, point);
        if (has_come_round(frame))
            yield_if_idle(frame, point);
    }
    return sim_filter()->passes[frame->eax] < point->width;
}

static void set_point(struct instruction *site)
{
    const uint32_t distance = (uintptr_t)epimesh_poll_point - (uintptr_t)(site + 1);
    *point_at(site) = (struct point){.credit = FIRST_CREDIT, .width = site->width};
    rewrite(site, (struct instruction){.opcode = 0x3e3e, .call = 0xe8, .distance = distance});
}

static bool is_jump_if_below(const uint8_t *jump)
{
    return jump[0] == 0x72 || (jump[0] == 0x0f && jump[1] == 0x82);
}

static void set_points(void)
{
    if (!__libc_single_threaded || sim_tick_is_debugged())
        return;
    const char *const end = code + code_bytes;
    for (char *at = code; (at = memmem(at, (size_t)(end - at), &comparison, sizeof comparison - 1));
         at++)
        if (is_jump_if_below((const uint8_t *)at + sizeof comparison))
            set_point((struct instruction *)at);
}

void sim_polling_start(void)
{
    code = sim_sram_open_program_code(&code_bytes);
    points = calloc(code_bytes / sizeof comparison, sizeof *points);
    if (points)
        set_points();
}

size_t sim_polling_tick(void)
{
    static size_t ticks, ticks_per_point = TICKS_PER_POINT;
    if (has_yielded) {
        has_yielded = false;
        if ((wait.ticks + 1) % TICKS_PER_RENEWAL == 0)
            set_points();
        return ++wait.ticks;
    }
    if (missing_points > 0 && ++ticks >= missing_points * ticks_per_point) {
        ticks_per_point = size_min(2 * ticks_per_point, MOST_TICKS_PER_POINT);
        ticks = missing_points = 0;
        set_points();
    }
    return 0;
}
