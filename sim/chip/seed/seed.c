#include "sim/chip/seed/seed.h"

#include <errno.h>

#include "sim/chip/dma.h"
#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/seed/stores.h"
#include "sim/chip/sram.h"
#include "sim/chip/tick.h"
#include "sim/token/signals.h"
#include "sim/tools/schedule/delivery.h"

enum {
    /* None is more than on the chip, so that nobody's time runs out sooner here. */
    ACCESS_CYCLES = 1,
    REMOTE_LOAD_CYCLES = 18,
    DRAM_LOAD_CYCLES = 250,
    CALL_CYCLES = 8,
    DMA_SETUP_CYCLES = 200,
    DMA_BYTES_PER_CYCLE = 4,
    ACCESSES_PER_STEP = 8, /* beside the scheduler's slice, which counts the library's calls */
    LONGEST_SLICE_FACTOR = 16,
    STARTING_ACCESSES = 1 << 16,
    ENDLESS_LOOP_CYCLES = SIM_CHIP_MEGAHERTZ * 1000 * 1000,
    LAST_DESCRIPTORS = 256, /* that run after the program has ended; a chain may be a ring */

    /* A core polls once it has read the same places this often, and changed nothing. */
    POLLING_SCORE = 256,
    VOLATILE_SCORE = 32,
    NEW_PLACE_FACTOR = 4,
    RECENT_BITS = 10,
};

bool sim_seed_is_on;

static SIM_THREAD_LOCAL bool is_core; /* and not some other thread of its process */
static struct sim_actor *actor;
static uint64_t due; /* the cycle by which to look at timers, DMA and stores in flight */
static uint64_t endless_until;
static uint32_t accesses; /* since it last gave way */
static uint32_t slice;    /* of them, after which it does; it grows in a long run */
static bool has_changed;  /* anything, since the scheduler was last told */

/* The places read since the last change, which starts a new generation. */
static struct {
    uintptr_t address;
    uint32_t generation;
} recent[1 << RECENT_BITS];
static uint32_t generation = 1, score;

static void note_change(void)
{
    has_changed = true;
    generation++;
    score = 0;
}

/* Returns whether the place was read before. */
static bool note_load(uintptr_t address, uint32_t weight)
{
    __typeof__(&recent[0]) entry = &recent[(uint32_t)address * 0x9e3779b1U >> (32 - RECENT_BITS)];
    const bool repeats = entry->address == address && entry->generation == generation;
    entry->address = address;
    entry->generation = generation;
    if (repeats)
        score += weight;
    else
        score -= score < NEW_PLACE_FACTOR * weight ? score : NEW_PLACE_FACTOR * weight;
    return repeats;
}

static uint64_t next_deadline(void)
{
    return sim_cycles_earlier(sim_interrupts_deadline(), endless_until);
}

/* In the library, with the token. */
static void settle(void)
{
    if (!is_core)
        return;
    sim_stores_settle();
    if (has_changed)
        sim_scheduler_note_change(sim_scheduler);
    has_changed = false;
    due = 0;
}

void sim_seed_settle(void)
{
    if (!is_core || !sim_token_enter())
        return;
    settle();
    sim_token_leave();
}

/* Others may first see what this core has stored in its own memory since. */
static void land_at_last(void)
{
    if (!sim_stores_deadline() || !sim_token_enter())
        return;
    settle();
    sim_token_step(SIM_SCHEDULER_NOBODY,
                   sim_scheduler_draw(sim_scheduler, 2) ? SIM_STEP_YIELD : SIM_STEP_ON);
    sim_stores_land(-1);
    sim_token_leave();
}

/* Does what time or another core has brought about. */
static void serve(void)
{
    if (sim_stores_deadline() <= actor->time)
        land_at_last();
    const uint64_t event = sim_interrupts_deadline();
    if (event && event <= actor->time) {
        sim_interrupts_catch_up();
    } else if (sim_interrupts_need_service()) {
        sim_interrupts_hold();
        sim_interrupts_release();
    }
    due = sim_cycles_earlier(sim_cycles_earlier(sim_interrupts_deadline(), sim_stores_deadline()),
                             UINT64_MAX);
}

static bool is_a_core(int target)
{
    return target >= 0 && target != sim_self.pes;
}

static uint32_t load_cycles(int target)
{
    return is_a_core(target) ? REMOTE_LOAD_CYCLES : target >= 0 ? DRAM_LOAD_CYCLES : ACCESS_CYCLES;
}

static void renew_slice(void)
{
    const uint64_t factor = sim_scheduler_switch_interval(sim_scheduler);
    slice = ACCESSES_PER_STEP * sim_scheduler->slice *
            (factor < LONGEST_SLICE_FACTOR ? (uint32_t)factor : LONGEST_SLICE_FACTOR);
    accesses = score = 0;
}

static void take_step(int target, enum sim_step step)
{
    const int saved = errno;
    if (!sim_token_enter())
        return;
    settle();
    if (is_a_core(target) || step == SIM_STEP_YIELD)
        sim_token_end_start();
    if (step != SIM_STEP_ON)
        renew_slice();
    sim_delivery_step(target, step);
    sim_token_leave();
    serve();
    errno = saved;
}

static void advance(uint32_t cycles, int target, bool is_visible)
{
    actor->time += cycles;
    accesses += actor->is_starting ? 1 : cycles;
    if (score >= POLLING_SCORE)
        take_step(target, SIM_STEP_POLL);
    else if (accesses >= (actor->is_starting ? STARTING_ACCESSES : slice))
        take_step(target, SIM_STEP_YIELD);
    else if (is_visible)
        take_step(target, SIM_STEP_ON);
    else if (actor->time >= due)
        serve();
}

/* Some kernels declare their arrays volatile, so a long run passes over most such accesses. */
static bool deserves_a_step(int target, bool is_volatile)
{
    static uint64_t passed_over;
    if (target >= 0 || !is_volatile)
        return target >= 0;
    if (++passed_over < sim_scheduler_switch_interval(sim_scheduler))
        return false;
    passed_over = 0;
    return true;
}

static bool is_on_stack(uintptr_t address)
{
    return address >= SIM_STACK_AT && address < SIM_STACK_END;
}

/* A core reads its own stores to DRAM: the eSDK keeps the C library's variables there. */
static void before_load(int target)
{
    if (target == sim_self.pes)
        sim_stores_land(target);
}

void sim_seed_access(const struct sim_program_access *access)
{
    if (!is_core)
        return;
    const int target = sim_stores_target(access->address, access->bytes);
    struct sim_program_access store;
    if (sim_stores_withdraw_copy(access, &store)) {
        before_load(target);
        sim_stores_expect(&store, true);
        return;
    }
    if (sim_stores_is_expecting())
        sim_seed_settle();
    const bool is_volatile = access->use & SIM_USE_VOLATILE;
    if (!(access->use & SIM_USE_STORE)) {
        const bool repeats = note_load(access->address, is_volatile ? VOLATILE_SCORE : 1);
        advance(load_cycles(target), target, !repeats && deserves_a_step(target, is_volatile));
        before_load(target);
    } else if (is_on_stack(access->address)) {
        advance(ACCESS_CYCLES, -1, false);
    } else {
        advance(ACCESS_CYCLES, target, deserves_a_step(target, is_volatile));
        /* If this is a copy from DRAM, what its load needs must not land on top of it. */
        if (target == sim_self.pes || (target >= 0 && (access->use & SIM_USE_ATOMIC)))
            sim_stores_land(target);
        if (target >= 0 && !(access->use & SIM_USE_ATOMIC))
            sim_stores_expect(access, false);
        note_change();
    }
}

void sim_seed_call(const void *site)
{
    if (!is_core)
        return;
    sim_seed_settle();
    advance(CALL_CYCLES, -1, !note_load((uintptr_t)site, VOLATILE_SCORE));
    due = 0; /* the call may start a timer */
}

/* The others may still be clearing the flags that this core is about to set. */
static void await_starters(int target)
{
    if (!actor->is_starting || !is_a_core(target) || !sim_token_enter())
        return;
    sim_token_end_start();
    sim_delivery_step(target, SIM_STEP_ON);
    sim_token_leave();
}

void sim_seed_move(void *to, const void *from, size_t bytes)
{
    const int target = is_core ? sim_stores_target((uintptr_t)to, bytes) : -1;
    if (is_core) {
        const int source = sim_stores_target((uintptr_t)from, bytes);
        await_starters(is_a_core(target) ? target : source);
        before_load(source);
    }
    if (target >= 0 || memcmp(to, from, bytes) != 0)
        note_change();
    if (target >= 0)
        sim_stores_copy(target, (uintptr_t)to, from, bytes);
    else
        sim_move(to, from, bytes);
}

void sim_seed_reach(uintptr_t address)
{
    uint32_t slot;
    if (!is_core)
        return;
    if (!sim_exact_is_dram(address) && sim_exact_slot_of(address, &slot)) /* a register, maybe */
        address = sim_chip_address(slot, 0);
    const int target = sim_stores_target(address, 1);
    if (target < 0)
        return;
    sim_seed_settle();
    await_starters(target);
    sim_stores_land(target);
}

void sim_seed_note_change(void)
{
    if (is_core)
        note_change();
}

void sim_seed_drain(void)
{
    if (!is_core)
        return;
    sim_seed_settle();
    sim_stores_land(-1);
}

unsigned sim_seed_handler_begins(void)
{
    note_change();
    return sim_token_call_out();
}

void sim_seed_handler_ends(unsigned begun)
{
    sim_token_call_in(begun);
    sim_seed_settle();
}

uint64_t sim_seed_dma_cycles(uint64_t bytes)
{
    const uint64_t least = DMA_SETUP_CYCLES + bytes / DMA_BYTES_PER_CYCLE;
    return least + sim_scheduler_draw(sim_scheduler, least);
}

static bool serve_and_test(void *argument)
{
    const struct sim_wait *const wait = argument;
    serve();
    const bool is_ready = wait->ready(wait->argument);
    settle();
    return is_ready;
}

static void wait_and_serve(const struct sim_wait *wait)
{
    struct sim_wait serving = *wait;
    serving.ready = serve_and_test;
    serving.argument = (void *)wait;
    if (!is_core || !sim_token_enter()) {
        sim_wait_slowly(wait);
        return;
    }
    renew_slice();
    if (!serve_and_test((void *)wait))
        sim_wait_slowly(&serving);
    sim_token_leave();
}

static bool has_waited_enough(void *before)
{
    return sim_interrupts_served() != *(const uint32_t *)before || actor->time >= endless_until;
}

/*
 * A loop with no load or store, such as `while (1);`, shows as two ticks with the same registers.
 * Only an interrupt can matter to it, unless it polls in code that was built without hooks.
 */
static void on_tick(ucontext_t *context, uint64_t absent_us)
{
    static uint64_t last_time;
    static uint32_t last_state;
    (void)absent_us;
    const void *const site = (const char *)context->uc_mcontext.gregs[REG_EIP] + 1;
    const uint32_t state = sim_tick_state(context);
    const bool has_stood = is_core && actor->time == last_time && sim_sram_is_program_code(site);
    const bool repeats = state == last_state;
    last_time = actor->time;
    last_state = state;
    if (!has_stood)
        return;
    sim_signals_admit(context);
    if (sim_stores_is_expecting()) /* before the watchdog lets others see the store */
        sim_seed_settle();
    if (!repeats)
        return;
    uint32_t before = sim_interrupts_served();
    sim_signals_unblock();
    sim_call_enter("an endless loop", site);
    endless_until = actor->time + ENDLESS_LOOP_CYCLES;
    sim_wait(SIM_OWN_WAIT(SIM_WAIT_BARRIER, has_waited_enough, &before));
    endless_until = 0;
}

/* On the chip a DMA runs on after its core has halted. */
static void finish(void)
{
    if (!is_core || !sim_token_enter())
        return;
    settle();
    sim_interrupts_hold();
    for (int left = LAST_DESCRIPTORS; left > 0 && sim_dma_deadline(); left--) {
        const uint64_t end = sim_dma_deadline();
        land_at_last();
        if (end > actor->time)
            sim_token_pause(end - actor->time);
        sim_dma_advance();
    }
    settle();
    land_at_last();
    sim_token_leave();
}

void sim_seed_start(void)
{
    if (!sim_token_enter())
        return;
    actor = sim_token_actor();
    renew_slice();
    sim_token_leave();
    sim_seed_is_on = is_core = true;
    sim_cycles_clock = &actor->time;
    sim_schedule_core = (struct sim_schedule_core){settle, next_deadline, finish};
    sim_signals_on_tick = on_tick;
    sim_wait_slow_path = wait_and_serve;
}

void sim_seed_check_program(void)
{
    if (sim_access_has_hooks)
        return;
    sim_signals_on_tick = NULL;
    if (!sim_program.group_config)
        return;
    sim_token_warn("uses e-lib, and was built without hooks");
    sim_seed_is_on = is_core = false;
    sim_cycles_clock = NULL;
    sim_schedule_core = (struct sim_schedule_core){0};
    sim_token_withdraw();
}
