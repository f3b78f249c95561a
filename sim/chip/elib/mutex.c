/* Mutexes and the barrier, in the program's own variables as on the chip. */
#include "sim/chip/elib/elib.h"
#include "sim/chip/tick.h"
#include "sim/memory/access.h"
#include "sim/sync/yield.h"

static uint32_t *mutex_word(unsigned row, unsigned col, const e_mutex_t *mutex)
{
    const uintptr_t address = elib_address_on(row, col, mutex);
    uint32_t slot;
    if (!mutex)
        sim_refuse(SIM_FINDING_ADDRESS, "mutex is null");
    if (address % sizeof *mutex)
        sim_refuse(SIM_FINDING_ALIGNMENT, "the mutex at %p is misaligned: it needs 4 bytes",
                   (const void *)mutex);
    uint32_t *const word = sim_exact_memory(address, sizeof *mutex, "mutex");
    if (!sim_exact_slot_of(address, &slot))
        sim_refuse(SIM_FINDING_ADDRESS,
                   "the mutex at %p is in no core's memory, and TESTSET works only there",
                   (const void *)mutex);
    return word;
}

/* Counted as one TESTSET: the number of native retries says nothing about the chip's. */
static void count_testset(struct sim_count *count, const uint32_t *word)
{
    sim_exact_count_copy(count, SIM_TRAFFIC_LIBRARY, 0, (uintptr_t)word, sizeof *word);
    sim_count_end(count);
}

uint32_t elib_test_and_set(uint32_t *word, uint32_t value)
{
    if (sim_seed_is_on) /* it travels with the stores */
        sim_seed_reach((uintptr_t)word);
    const uint32_t old = sim_load(word) ?: sim_testset(word, value);
    if (sim_seed_is_on && old == 0)
        sim_seed_note_change();
    return old;
}

static bool took(void *word)
{
    return elib_test_and_set(word, SIM_CHIP_FIRST_ID + sim_self.slot) == 0;
}

void e_mutex_init(unsigned row, unsigned col, e_mutex_t *mutex, e_mutexattr_t *attr)
{
    ELIB_ENTER();
    (void)attr;
    mutex_word(row, col, mutex);
}

void e_mutex_lock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    ELIB_ENTER();
    uint32_t *const word = mutex_word(row, col, mutex);
    struct sim_count count = sim_count_begin(true);
    sim_interrupts_wait(SIM_OWN_WAIT(SIM_WAIT_REMOTE, took, word));
    sim_race_saw((uintptr_t)word, sizeof *word);
    count_testset(&count, word);
}

unsigned e_mutex_trylock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    ELIB_ENTER();
    uint32_t *const word = mutex_word(row, col, mutex);
    struct sim_count count = sim_count_begin(false);
    const uint32_t holder = elib_test_and_set(word, SIM_CHIP_FIRST_ID + sim_self.slot);
    count_testset(&count, word);
    if (holder)
        sim_idle();
    else
        sim_race_saw((uintptr_t)word, sizeof *word);
    return holder;
}

void e_mutex_unlock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    ELIB_ENTER();
    uint32_t *const word = mutex_word(row, col, mutex);
    struct sim_count count = sim_count_begin(true);
    sim_race_library_access((uintptr_t)word, sizeof *word, SIM_USE_STORE | SIM_USE_VOLATILE);
    if (sim_seed_is_on)
        sim_seed_move(word, &(uint32_t){0}, sizeof *word);
    else
        sim_store(word, 0);
    sim_exact_count_copy(&count, SIM_TRAFFIC_LIBRARY, (uintptr_t)word, 0, sizeof *word);
    sim_count_end(&count);
}

/* Each core flags its arrival to the first, which then flags them all. */
void e_barrier_init(volatile e_barrier_t bar_array[], volatile e_barrier_t *tgt_bar_array[])
{
    ELIB_ENTER();
    const unsigned cols = sim_exact.group.cols;
    if (!bar_array || !sim_exact_is_local((uintptr_t)bar_array))
        sim_refuse(SIM_FINDING_ADDRESS,
                   "bar_array is %p: each core needs its own, at one local address",
                   (void *)bar_array);
    tgt_bar_array[0] = (void *)elib_address_on(0, 0, &bar_array[sim_self.pe]);
    for (unsigned pe = 1; sim_self.pe == 0 && pe < (unsigned)sim_self.pes; pe++)
        tgt_bar_array[pe] = (void *)elib_address_on(pe / cols, pe % cols, bar_array);
}

struct flags {
    volatile e_barrier_t *first;
    size_t count;
};

static bool all_set(void *argument)
{
    const struct flags *const flags = argument;
    for (size_t i = 0; i < flags->count; i++)
        if (!__atomic_load_n(&flags->first[i], __ATOMIC_ACQUIRE))
            return false;
    return true;
}

static void take_flags(struct flags flags)
{
    const struct sim_event event = {.kind = SIM_EVENT_BARRIER, .set = {0, 1, sim_self.pes}};
    /* A yield or two is usually enough, and after a switch all other code runs with cold caches. */
    for (int yields = 0;
         yields < 2 && !sim_seed_is_on && !all_set(&flags) && sim_yield_is_likely_quick(); yields++)
        sim_tick_yield();
    sim_call.event = &event; /* so that a report can say who is missing */
    sim_interrupts_wait(&(struct sim_wait){SIM_WAIT_MEMORY, all_set, &flags,
                                           &sim_self.core->eventcount,
                                           sim_exact_offset((uintptr_t)flags.first), flags.count});
    sim_call.event = NULL;
    sim_race_saw((uintptr_t)flags.first, flags.count);
    for (size_t i = 0; i < flags.count; i++)
        flags.first[i] = 0;
}

static void set_flag(const struct sim_count *count, volatile e_barrier_t *flag)
{
    const e_barrier_t set = 1;
    if (!flag)
        sim_misuse("tgt_bar_array is not filled in: call e_barrier_init first");
    sim_race_library_access((uintptr_t)flag, sizeof set, SIM_USE_STORE | SIM_USE_VOLATILE);
    sim_exact_move((uintptr_t)flag, (uintptr_t)&set, sizeof set);
    sim_exact_count_copy(count, SIM_TRAFFIC_LIBRARY, (uintptr_t)flag, 0, sizeof set);
}

/* On the chip the first core is the last to leave, and programs count on the others' head start. */
static void let_others_leave(volatile e_barrier_t *flags[])
{
    enum {
        LONGEST_WAIT_CYCLES = 3000 * SIM_CHIP_MEGAHERTZ /* one may be halted, or in a handler */
    };
    const uint64_t limit = sim_cycles_now() + LONGEST_WAIT_CYCLES;
    for (int pe = 1; pe < sim_self.pes && !sim_seed_is_on; pe++)
        while (*flags[pe] && sim_cycles_now() < limit)
            sim_tick_yield();
}

void e_barrier(volatile e_barrier_t *bar_array, volatile e_barrier_t *tgt_bar_array[])
{
    ELIB_ENTER();
    if (sim_seed_is_on) /* a barrier outlasts any store's flight, and programs count on that */
        sim_seed_drain();
    struct sim_count count = sim_count_begin(true);
    if (sim_self.pe != 0) {
        set_flag(&count, tgt_bar_array[0]);
        take_flags((struct flags){bar_array, 1});
    } else {
        take_flags((struct flags){bar_array + 1, (size_t)sim_self.pes - 1});
        for (int pe = 1; pe < sim_self.pes; pe++)
            set_flag(&count, tgt_bar_array[pe]);
        let_others_leave(tgt_bar_array);
    }
    sim_count_end(&count);
}
