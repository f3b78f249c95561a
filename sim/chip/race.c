#include "sim/chip/race.h"

#include <sys/stat.h>

#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/race_report.h"
#include "sim/chip/race_shadow.h"
#include "sim/chip/sram.h"
#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/util/size.h"

enum {
    DMA_RUNS = 16 /* of a strided or chained transfer, only the first are watched */
};

/* oshcc --race defines it. */
extern SIM_EXPORTED const char epimesh_chip_race[] __attribute__((weak));

struct entry {
    union race_stamp stamp;
    uint32_t site;
};

struct range {
    uintptr_t begin; /* a global address */
    size_t bytes;
};

/*
 * A hook runs before its load, and a store may come between them. So the last volatile load, of
 * main and of each nested handler, is looked at again before the next access.
 */
static struct range last_polls[SIM_INTERRUPTS + 1];

/* DMA that the program has not waited for. A word from another core may tell it as much. */
static struct transfer {
    struct range destinations[DMA_RUNS], sources[DMA_RUNS];
    size_t runs;
    const void *site;
    uint32_t clock_version;
} transfers[SIM_DMA_CHANNELS];

bool sim_race_is_on(void)
{
    return sim_race_cores && !sim_self.ending;
}

static struct range range_of(uintptr_t address, size_t bytes)
{
    address = sim_sram_widen(address, (uintptr_t)__builtin_frame_address(0));
    return (struct range){
        sim_exact_is_local(address) ? sim_chip_address(sim_self.slot, address) : address, bytes};
}

static bool meet(struct range a, struct range b)
{
    return a.begin - b.begin < b.bytes || b.begin - a.begin < a.bytes;
}

static union race_stamp stamp_in(const struct race_cell *cell, size_t entry)
{
    return (union race_stamp){sim_time_load(&cell->stamps[entry].bits)};
}

static struct entry entry_in(const struct race_cell *cell, size_t index)
{
    const union race_stamp stamp = stamp_in(cell, index);
    return (struct entry){stamp, cell->sites[index]};
}

/* Returns what it replaced. Of two cores that record and then look, at least one sees the other. */
static struct entry record(struct race_cell *cell, size_t index, union race_stamp stamp,
                           const void *site)
{
    const uint32_t old_site =
        __atomic_exchange_n(&cell->sites[index], (uintptr_t)site, __ATOMIC_RELAXED);
    const uint64_t old =
        __atomic_exchange_n(&cell->stamps[index].bits, stamp.bits, __ATOMIC_SEQ_CST);
    return (struct entry){{old}, old_site};
}

static bool is_register(uintptr_t address, uint32_t *slot)
{
    return sim_exact_offset(address) >= SIM_REGISTERS_AT && sim_exact_slot_of(address, slot);
}

/* A register may show how far its core has got, or that a transfer is over. */
static void acquire_register(uint32_t slot, uint32_t offset)
{
    const uint32_t channel = (offset - SIM_REG_DMA) / sizeof(struct sim_dma);
    if (slot != sim_self.slot)
        sim_race_acquire_core(sim_race_core_of(slot));
    else if (channel < SIM_DMA_CHANNELS)
        transfers[channel].runs = 0;
}

static void acquire_stores(struct range range)
{
    uint32_t slot;
    if (range.bytes > 0 && is_register(range.begin, &slot))
        acquire_register(slot, sim_exact_offset(range.begin));
    for (uintptr_t at = range.begin; at - range.begin < range.bytes; at++) {
        const struct race_cell *const cell = sim_race_cell_at(at);
        if (cell)
            sim_race_acquire(stamp_in(cell, at % RACE_CELL_BYTES));
    }
}

/* Holds interrupts, and brings the clock up to date. Returns where to note a poll. */
static struct range *enter(void)
{
    sim_interrupts_hold();
    const uint32_t serving = sim_exact.own.registers->ipend % (1 << SIM_INTERRUPTS);
    struct range *const last_poll = &last_polls[__builtin_popcount(serving)];
    acquire_stores(*last_poll);
    last_poll->bytes = 0;
    sim_race_acquire_signals();
    return last_poll;
}

/* Which of the cell's entries this access takes, if it is a load: one that it covers, or the
 * oldest. */
static size_t entry_for_load(const struct race_cell *cell, unsigned byte_mask)
{
    size_t oldest = RACE_CELL_BYTES;
    for (size_t entry = RACE_CELL_BYTES; entry < RACE_CELL_ENTRIES; entry++) {
        const union race_stamp old = stamp_in(cell, entry);
        if (!(old.byte_mask & ~byte_mask) && sim_race_is_ordered(old))
            return entry;
        if (old.time < stamp_in(cell, oldest).time)
            oldest = entry;
    }
    return oldest;
}

static void check(const struct sim_program_access *part, struct entry old, bool stored)
{
    if (sim_race_is_ordered(old.stamp))
        return;
    if (!old.stamp.is_volatile || !(part->use & SIM_USE_VOLATILE))
        sim_race_report_cores(
            part, (struct race_party){sim_race_slot_of(old.stamp.core), stored, (void *)old.site});
    if (stored) /* it serves as a flag, so what it guards is no race as well */
        sim_race_acquire(old.stamp);
}

/* `part` lies within the cell. */
static void touch_cell(const struct sim_program_access *part, struct race_cell *cell,
                       union race_stamp stamp)
{
    const bool stores = part->use & SIM_USE_STORE;
    const size_t first = part->address % RACE_CELL_BYTES, end = first + part->bytes;
    stamp.byte_mask = (1U << end) - (1U << first);
    if (!stores)
        record(cell, entry_for_load(cell, stamp.byte_mask), stamp, part->site);
    for (size_t index = first; index < end; index++)
        check(part, entry_in(cell, index), true);
    if (!stores)
        return;
    stamp.version = sim_race_clock_version() % RACE_CLOCK_VERSIONS;
    for (size_t index = first; index < end; index++)
        check(part, record(cell, index, stamp, part->site), true);
    for (size_t index = RACE_CELL_BYTES; index < RACE_CELL_ENTRIES; index++) {
        const struct entry load = entry_in(cell, index);
        if (load.stamp.byte_mask & stamp.byte_mask)
            check(part, load, false);
    }
}

static void touch(const struct sim_program_access *access)
{
    union race_stamp stamp = sim_race_stamp(access->use & SIM_USE_STORE);
    stamp.is_volatile = (access->use & SIM_USE_VOLATILE) != 0;
    struct sim_program_access part = *access;
    for (size_t left = access->bytes; left > 0; left -= part.bytes, part.address += part.bytes) {
        struct race_cell *const cell = sim_race_cell_at(part.address);
        if (!cell)
            return;
        part.bytes = size_min(left, RACE_CELL_BYTES - part.address % RACE_CELL_BYTES);
        touch_cell(&part, cell, stamp);
    }
}

static void check_transfer(const struct sim_program_access *access, unsigned channel)
{
    struct transfer *const transfer = &transfers[channel];
    const struct range range = {access->address, access->bytes};
    const bool stores = access->use & SIM_USE_STORE;
    if (transfer->clock_version != sim_race_clock_version())
        transfer->runs = 0;
    for (size_t run = 0; run < transfer->runs; run++) {
        const bool is_written = meet(range, transfer->destinations[run]);
        if (!is_written && !(stores && meet(range, transfer->sources[run])))
            continue;
        if (stores || !(access->use & SIM_USE_VOLATILE)) /* or it polls for the data */
            sim_race_report_dma(
                access, (struct race_party){sim_self.slot, is_written, transfer->site}, channel);
        transfer->runs = 0;
    }
}

static void see(struct sim_program_access access, bool by_program)
{
    if (!sim_race_is_on())
        return;
    const struct range range = range_of(access.address, access.bytes);
    struct range *const last_poll = enter();
    access.address = range.begin;
    for (unsigned channel = 0; by_program && channel < SIM_DMA_CHANNELS; channel++)
        check_transfer(&access, channel);
    uint32_t slot;
    const bool to_register = is_register(range.begin, &slot);
    if (!(access.use & SIM_USE_STORE) && (to_register || (access.use & SIM_USE_VOLATILE))) {
        acquire_stores(range);
        *last_poll = range;
    } else if (to_register) {
        if (slot != sim_self.slot)
            sim_race_release_to(sim_race_core_of(slot));
    } else {
        touch(&access);
    }
    sim_interrupts_release();
}

void sim_race_access(const struct sim_program_access *access)
{
    see(*access, true);
}

void sim_race_library_access(uintptr_t address, size_t bytes, unsigned use)
{
    see((struct sim_program_access){address, bytes, use, sim_call_routine(), sim_call_site()},
        false);
}

void sim_race_copy(uintptr_t to, uintptr_t from, size_t bytes)
{
    const bool may_poll = bytes <= sizeof(uint64_t); /* as programs do with e_read */
    if (!may_poll)
        sim_race_library_access(from, bytes, SIM_USE_LOAD);
    sim_race_library_access(to, bytes, SIM_USE_STORE);
    if (may_poll) /* last, so that it is looked at again */
        sim_race_library_access(from, bytes, SIM_USE_VOLATILE);
}

void sim_race_saw(uintptr_t address, size_t bytes)
{
    if (!sim_race_is_on())
        return;
    enter();
    acquire_stores(range_of(address, bytes));
    sim_interrupts_release();
}

void sim_race_signal(uint32_t slot)
{
    if (!sim_race_is_on() || slot == sim_self.slot)
        return;
    enter();
    sim_race_release_to(sim_race_core_of(slot));
    sim_interrupts_release();
}

void sim_race_dma_moves(unsigned channel, uintptr_t to, uintptr_t from, size_t bytes)
{
    struct transfer *const transfer = &transfers[channel];
    if (!sim_race_is_on() || transfer->runs == DMA_RUNS)
        return;
    transfer->destinations[transfer->runs] = range_of(to, bytes);
    transfer->sources[transfer->runs++] = range_of(from, bytes);
    transfer->site = sim_call_site();
    transfer->clock_version = sim_race_clock_version();
}

static bool start(void)
{
    if (!epimesh_chip_race)
        return false;
    sim_race_shadow_open();
    sim_race_clock_start();
    struct stat file = {0};
    stat("/proc/self/exe", &file);
    sim_race_cores[sim_race_core_of(sim_self.slot)].program = file.st_ino;
    return true;
}

static void refuse_openshmem(const struct sim_event *event)
{
    (void)event;
    sim_fail(SIM_EXIT_FAILURE,
             "--race with --chip knows only e-lib, and PE %d calls %s at %s\n"
             "  to find an OpenSHMEM program's races, build it with --race and without --chip",
             sim_self.pe, sim_call_routine(), sim_say_site(sim_call_site()).text);
}

const struct sim_tool sim_race_tool = {
    .start = start, .begin = refuse_openshmem, .needs_every_event = true};
