#include "host/tools/report/poll.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/tools/report/decode.h"
#include "host/tools/report/frames.h"
#include "host/tools/report/laps.h"
#include "host/tools/report/routines.h"
#include "host/tools/report/threads.h"
#include "host/tools/report/tracee.h"
#include "host/tools/report/windows.h"
#include "sim/segment/registers.h"
#include "sim/segment/scheduler.h"
#include "sim/util/clock.h"
#include "sim/util/hash.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    MOST_STEPS = 4096,
    MOST_BLIND_STEPS = 1024,    /* without a look at shared memory */
    MOST_REGULAR_STEPS = 16384, /* while a few long laps all take one path */
    SEEN_PLACES = 1 << 16,
    PATIENCE_MS = 1000,
    /* Once it sleeps, or seems to poll. A busy machine needs this. */
    LONG_PATIENCE_MS = 5 * REPORT_LONGEST_NAP_MS,
    KNOWN_TARGETS = 61,
    OWN_FRAME_BYTES = 4096,
    RED_ZONE_BYTES = 128,
};

struct follower {
    struct report_poll *poll;
    const struct report_job *job;
    struct report_symbols *symbols;
    struct report_stepper stepper;
    struct report_windows windows;
    uint64_t began_ns;
    int patience_ms;
    bool has_read;
    bool has_tested_hook;      /* so the next branch is no decision of the program's */
    bool is_seen[SEEN_PLACES]; /* by the low bits of the address */

    /* The last branch, and what has run since; see ends_delay. */
    struct delay {
        uint64_t branch, exit;
        bool is_idle, counts;
        struct report_registers registers;
    } delay;

    struct report_registers leftovers; /* as the last routine returned them */
    struct report_read last_load;      /* since the last decision */
    uint64_t last_load_pc, read_pc;
    struct target {
        uint64_t address;
        const char *symbol;
        enum report_routine_kind kind;
    } targets[KNOWN_TARGETS];

    size_t lap_count; /* the next is the one that it is in */
    struct report_lap laps[REPORT_MOST_LAPS];
};

static int milliseconds_left(const struct follower *follower)
{
    return follower->patience_ms - (int)((sim_now_ns() - follower->began_ns) / 1000000);
}

static const struct target *target_at(struct follower *follower, uint64_t address)
{
    struct target *target = &follower->targets[address % KNOWN_TARGETS];
    if (target->address != address) {
        const char *symbol = report_function_at(follower->symbols, follower->poll->thread, address);
        *target = (struct target){address, symbol, report_routine_kind(symbol)};
        if (target->kind == REPORT_ROUTINE_AWAITS_FILES && /* programs use those names too */
            !report_frame_is_in_library(follower->symbols, follower->poll->thread, address))
            target->kind = REPORT_NO_ROUTINE;
    }
    return target;
}

/* What a routine leaves in scratch registers differs from call to call, and means nothing. */
static struct report_registers live_registers(const struct follower *follower)
{
    struct report_registers live = follower->stepper.registers;
    for (size_t i = 0; i < REPORT_GENERAL_REGISTERS; i++)
        if (!report_stepper_is_preserved(&follower->stepper, i) &&
            live.general[i] == follower->leftovers.general[i])
            live.general[i] = 0;
    for (size_t i = 0; i < REPORT_VECTOR_WORDS; i++)
        if (live.vector[i] == follower->leftovers.vector[i])
            live.vector[i] = 0;
    return live;
}

static bool sleeps(enum report_routine_kind kind)
{
    return kind == REPORT_ROUTINE_SLEEPS || kind == REPORT_ROUTINE_AWAITS_FILES;
}

static bool return_from_routine(struct follower *follower, enum report_routine_kind kind,
                                uint64_t return_address)
{
    if (sleeps(kind) || kind == REPORT_ROUTINE_POLLS) /* which may yield, or wait for cores */
        follower->patience_ms = LONG_PATIENCE_MS;
    if (kind == REPORT_ROUTINE_WORKS ||
        !report_stepper_run_to(&follower->stepper, return_address, milliseconds_left(follower)))
        return false;
    /* Such tests come and go, and a loop must look the same with and without them. */
    follower->has_tested_hook = kind == REPORT_ROUTINE_TESTS_HOOK;
    if (!follower->has_tested_hook)
        follower->leftovers = follower->stepper.registers;
    return true;
}

static bool takes_turn(struct follower *follower)
{
    const struct report_trace *trace = &follower->poll->trace;
    for (size_t i = 0; i < trace->count; i++) {
        const char *symbol = target_at(follower, trace->addresses[i])->symbol;
        if (symbol && strcmp(symbol, "sim_token_poll") == 0)
            return true;
    }
    return false;
}

/* It was stopped anywhere, and most likely in a routine, or in a handler of the library's. */
static bool reach_own_code(struct follower *follower)
{
    struct report_trace *trace = &follower->poll->trace;
    *trace = (struct report_trace){0};
    report_trace_stopped(trace, follower->symbols, follower->poll->thread);
    const bool is_in_handler = trace->interrupted && follower->stepper.passed_signals;
    if (is_in_handler)
        report_trace_drop(trace, trace->interrupted);
    for (size_t caller = trace->count; caller-- > 1;) {
        const enum report_routine_kind kind =
            target_at(follower, trace->addresses[caller - 1])->kind;
        if (kind != REPORT_NO_ROUTINE) {
            report_trace_drop(trace, caller);
            return return_from_routine(follower, kind, trace->addresses[0] + 1);
        }
    }
    /* It waits for its turn at a poll point, whose signal frame the unwinder could not pass. */
    if (!is_in_handler && takes_turn(follower))
        return report_stepper_pass_breakpoint(&follower->stepper, milliseconds_left(follower));
    return !is_in_handler || report_stepper_run_to(&follower->stepper, trace->addresses[0],
                                                   milliseconds_left(follower));
}

/* Of several, the report names a routine's, and the lowest, so that it is the same on every run. */
static bool is_better(const struct report_read *read, const struct report_read *best)
{
    if (!*read->routine != !*best->routine)
        return *read->routine;
    if (read->address != best->address)
        return read->address < best->address;
    if (read->pe != best->pe)
        return read->pe < best->pe;
    return read->row != best->row ? read->row < best->row : read->col < best->col;
}

/* The thread is still in the function that has the instruction at `pc`. */
static void note_read(struct follower *follower, const struct report_read *read, uint64_t pc)
{
    struct report_poll *poll = follower->poll;
    follower->laps[follower->lap_count].reads_shared = true;
    if (follower->has_read && !is_better(read, &poll->read))
        return;
    follower->has_read = true;
    poll->read = *read;
    if (pc != follower->read_pc) {
        poll->trace = (struct report_trace){0};
        report_trace_stopped(&poll->trace, follower->symbols, poll->thread);
        poll->trace.addresses[0] = follower->read_pc = pc;
        poll->trace.count = size_max(poll->trace.count, 1);
    }
}

static bool is_local(const struct follower *follower, uint64_t address)
{
    const uint64_t top = follower->stepper.registers.general[REPORT_STACK_POINTER];
    return address + RED_ZONE_BYTES - top < RED_ZONE_BYTES + OWN_FRAME_BYTES;
}

/* In the exact map a core's stack is shared too, but its locals are not what it polls. */
static bool is_shared(const struct follower *follower, uint64_t address)
{
    struct report_location location;
    return !is_local(follower, address) &&
           report_windows_locate(&follower->windows, address, &location);
}

/*
 * A counter's value is part of the lap, and a load is a read of the loop's if a decision follows.
 * False if either is in memory that another program shares.
 */
static bool note_access(struct follower *follower, const struct report_decoded *access, uint64_t pc)
{
    struct report_lap *lap = &follower->laps[follower->lap_count];
    uint64_t counter = 0;
    if (access->effect == REPORT_COUNTS &&
        report_tracee_read(follower->stepper.thread, access->address, &counter, access->bytes))
        lap->detail = sim_hash(lap->detail, &counter, sizeof counter);
    if (access->effect != REPORT_LOADS && access->effect != REPORT_COUNTS)
        return true;
    if (access->effect == REPORT_LOADS && is_shared(follower, access->address)) {
        follower->last_load = (struct report_read){
            .address = access->address, .bytes = access->bytes, .pe = REPORT_OWN_PE};
        follower->last_load_pc = pc;
    }
    return !report_windows_is_foreign(&follower->windows, access->address);
}

/* A loop may count by a fetch-and-add, whose result live_registers would take for a leftover. */
static void note_sum(struct follower *follower, const struct report_read *read)
{
    struct report_lap *lap = &follower->laps[follower->lap_count];
    const uint64_t *const sum = &follower->stepper.registers.general[0];
    const size_t bytes = read->bytes == sizeof *sum ? sizeof *sum : sizeof(uint32_t);
    lap->path = sim_hash(lap->path, sum, bytes);
    lap->detail = sim_hash(lap->detail, sum, bytes);
}

static bool pass_routine(struct follower *follower, const struct target *target)
{
    const struct report_stepper *stepper = &follower->stepper;
    const uint64_t site = target->kind == REPORT_ROUTINE_IS_HOOK
                              ? (uint32_t)stepper->registers.general[0]
                              : report_stepper_return_address(stepper);
    struct report_read read = {0};
    if (target->kind == REPORT_ROUTINE_POLLS)
        read = follower->poll->pe == REPORT_HOST ? report_host_read(stepper)
                                                 : report_routine_read(target->symbol, stepper);
    const struct report_decoded atomic = report_routine_access(target->symbol, stepper);
    if ((target->kind == REPORT_ROUTINE_AWAITS_FILES &&
         report_routine_has_files(target->symbol, stepper)) ||
        !note_access(follower, &atomic, site - 1) ||
        !return_from_routine(follower, target->kind, site))
        return false;
    follower->laps[follower->lap_count].sleeps |= sleeps(target->kind);
    if (read.adds)
        note_sum(follower, &read);
    if (read.buffer)
        report_tracee_read(stepper->thread, read.buffer, &read.value,
                           size_min(read.bytes, sizeof read.value));
    if (target->kind == REPORT_ROUTINE_POLLS)
        note_read(follower, &read, site - 1);
    return true;
}

/* Whether it has just been round a loop that has one branch, and only counts: that is a sleep. */
static bool ends_delay(struct follower *follower, const struct report_decoded *decoded)
{
    struct delay *const delay = &follower->delay;
    const enum report_effect effect = decoded->effect;
    if (effect == REPORT_BRANCHES)
        return delay->branch == follower->stepper.pc && delay->is_idle &&
               (delay->counts || memcmp(&delay->registers, &follower->stepper.registers,
                                        sizeof delay->registers) != 0);
    const bool accesses =
        effect == REPORT_LOADS || effect == REPORT_STORES || effect == REPORT_COUNTS;
    delay->is_idle &= effect == REPORT_IDLES || (accesses && is_local(follower, decoded->address));
    delay->counts |= effect == REPORT_COUNTS;
    return false;
}

/* Whether the instruction is one that --chip or --race has added, to see if it needs a hook. */
static bool tests_hook(const struct follower *follower, const struct report_decoded *decoded)
{
    if (decoded->effect != REPORT_LOADS)
        return false;
    return follower->windows.is_exact_core ? decoded->address - SIM_FILTER_AT <= UINT16_MAX
                                           : report_is_race_test(&follower->stepper);
}

/* Runs one instruction, and any routine that it calls. False if that shows the thread to work. */
static bool advance(struct follower *follower)
{
    struct report_stepper *stepper = &follower->stepper;
    struct report_lap *lap = &follower->laps[follower->lap_count];
    const uint64_t pc = stepper->pc;
    struct report_decoded decoded = report_decode(stepper, NULL);
    uint8_t hidden;
    const bool is_poll_point =
        decoded.effect == REPORT_TRAPS && report_seed_poll_point(follower->job, pc, &hidden);
    if (is_poll_point)
        decoded = report_decode(stepper, &hidden);
    const bool follows_hook_test = follower->has_tested_hook;
    follower->has_tested_hook = tests_hook(follower, &decoded);
    if (decoded.effect == REPORT_ASKS_OUTSIDE || decoded.effect == REPORT_TRAPS ||
        report_is_in_vdso(follower->symbols, stepper->thread, pc) ||
        (!follower->has_tested_hook && !note_access(follower, &decoded, pc)))
        return false;

    const struct report_registers live = live_registers(follower);
    lap->path = sim_hash(lap->path, &pc, sizeof pc);
    lap->detail = sim_hash(lap->detail, live.general, sizeof live.general);
    if ((decoded.effect == REPORT_BRANCHES && !follows_hook_test) ||
        decoded.effect == REPORT_DECIDES) {
        lap->path = sim_hash(lap->path, &stepper->flags, sizeof stepper->flags);
        if (follower->last_load.bytes)
            note_read(follower, &follower->last_load, follower->last_load_pc);
        follower->last_load.bytes = 0;
    }

    if (ends_delay(follower, &decoded) && !is_poll_point) {
        lap->sleeps = true;
        follower->delay.is_idle = false;
        follower->patience_ms = LONG_PATIENCE_MS;
        return report_stepper_run_to(stepper, follower->delay.exit, milliseconds_left(follower));
    }
    if (!(is_poll_point ? report_stepper_pass_breakpoint(stepper, milliseconds_left(follower))
                        : report_stepper_step(stepper, milliseconds_left(follower))))
        return false;
    if (decoded.effect == REPORT_BRANCHES)
        follower->delay = (struct delay){
            pc, stepper->pc == decoded.address ? pc + decoded.bytes : decoded.address, true, false,
            stepper->registers};
    if (decoded.effect != REPORT_CALLS)
        return true;
    const struct target *target = target_at(follower, stepper->pc);
    return target->kind == REPORT_NO_ROUTINE || pass_routine(follower, target);
}

/* What cannot be read, past the top of the stack, stays 0. */
static enum report_verdict end_lap(struct follower *follower)
{
    struct report_state *state = &follower->laps[follower->lap_count++].end;
    const pid_t thread = follower->stepper.thread;
    state->registers = live_registers(follower);
    report_tracee_read(thread, state->registers.general[REPORT_STACK_POINTER], state->stack,
                       sizeof state->stack);
    const struct report_mapping *globals = &follower->windows.globals;
    report_tracee_read(thread, globals->start, state->globals,
                       size_min(sizeof state->globals, (size_t)(globals->end - globals->start)));
    if (follower->windows.is_exact_core &&
        pread(follower->job->segment->fd, state->sram, sizeof state->sram,
              (off_t)sim_window_at(&follower->windows.header, follower->windows.own_slot)) < 0)
        return REPORT_FRUITFUL;
    if (follower->lap_count < REPORT_MOST_LAPS)
        memset(&follower->laps[follower->lap_count], 0, offsetof(struct report_lap, end));
    return report_laps_judge(follower->laps, follower->lap_count, &follower->poll->signature);
}

static bool is_worth_a_step(const struct follower *follower, size_t steps)
{
    if (steps < MOST_STEPS)
        return steps < MOST_BLIND_STEPS || follower->has_read;
    for (size_t i = 2; i < follower->lap_count; i++)
        if (follower->laps[i].path != follower->laps[1].path)
            return false;
    return follower->lap_count > 2 && follower->lap_count <= REPORT_PERIODS &&
           steps < MOST_REGULAR_STEPS;
}

static bool follow(struct follower *follower)
{
    if (!reach_own_code(follower))
        return false;
    if (report_is_idle_worker(follower->symbols, follower->poll->thread, &follower->poll->trace)) {
        follower->poll->trace.count = 0;
        return true;
    }
    const bool is_known = follower->poll->anchor != 0; /* from an earlier look */
    for (size_t steps = 0; is_known ? steps < MOST_REGULAR_STEPS : is_worth_a_step(follower, steps);
         steps++) {
        const uint64_t pc = follower->stepper.pc;
        /* The anchor moves to each new instruction, and so ends up in the loop's outer part. */
        if (!is_known && !follower->is_seen[pc % SEEN_PLACES]) {
            follower->is_seen[pc % SEEN_PLACES] = true;
            follower->poll->anchor = pc;
            follower->lap_count = 0;
        } else if (pc == follower->poll->anchor) {
            const enum report_verdict verdict = end_lap(follower);
            if (verdict != REPORT_UNDECIDED)
                return verdict == REPORT_FUTILE;
        }
        if (follower->has_read && follower->lap_count > 1)
            follower->patience_ms = LONG_PATIENCE_MS;
        if (milliseconds_left(follower) <= 0 || !advance(follower))
            return false;
    }
    return false;
}

/* The scheduler's ticks and poll points, and the ticks of a core of the exact map. */
static uint64_t signals_of_library(const struct report_job *job, uint32_t pe)
{
    if (report_seed_of(job).is_on)
        return sim_signal_bit(SIM_TOKEN_SIGNAL) | sim_signal_bit(SIGTRAP);
    return pe != REPORT_HOST && job->segment->header->map == SIM_MAP_EXACT
               ? sim_signal_bit(SIM_INTERRUPT_SIGNAL)
               : 0;
}

bool report_thread_polls(struct report_poll *poll, const struct report_job *job,
                         struct report_symbols *symbols)
{
    struct follower *follower = calloc(1, sizeof *follower);
    if (!follower)
        return false;
    follower->poll = poll;
    follower->job = job;
    follower->symbols = symbols;
    follower->patience_ms = poll->anchor ? LONG_PATIENCE_MS : PATIENCE_MS;
    poll->read = (struct report_read){0};
    report_windows_read(&follower->windows, job, symbols, poll->pe, poll->thread);
    bool polls = false;
    if (report_stepper_begin(&follower->stepper, poll->thread, signals_of_library(job, poll->pe))) {
        follower->began_ns = sim_now_ns();
        polls = follow(follower);
        report_stepper_end(&follower->stepper);
    }
    free(follower);
    return polls;
}
