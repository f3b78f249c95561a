#include "host/tools/report/laps.h"

#include <string.h>

#include "sim/util/hash.h"

enum {
    /* Of a counter. One of 256 would leave its low byte alone, and so the parity flag too. */
    LARGEST_STEP = 64,
    MOST_CHANGED_WORDS = 24,
    WORDS = sizeof(struct report_state) / sizeof(uint64_t),
};

static uint64_t word_of(const struct report_lap *lap, size_t index)
{
    uint64_t word;
    memcpy(&word, (const char *)&lap->end + index * sizeof word, sizeof word);
    return word;
}

static uint64_t step_of(const struct report_lap *lap, size_t period, size_t index)
{
    return word_of(lap, index) - word_of(lap - period, index);
}

static bool is_small(uint64_t step)
{
    return step + LARGEST_STEP <= 2 * LARGEST_STEP;
}

/* A 32-bit counter may lie in either half of a word. */
static bool is_counter_step(uint64_t step)
{
    return is_small(step) || ((uint32_t)step == 0 && is_small((uint64_t)((int64_t)step >> 32)));
}

static size_t count_changes(const struct report_lap *lap, size_t period)
{
    size_t changes = 0;
    for (size_t i = 0; i < WORDS; i++)
        changes += step_of(lap, period, i) != 0;
    return changes;
}

static bool repeats(const struct report_lap *last, size_t period, size_t periods)
{
    for (size_t back = period; back < period * periods; back++)
        if ((last - back)->path != (last - back % period)->path)
            return false;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t step = step_of(last, period, i);
        if (!is_counter_step(step))
            return false;
        for (size_t earlier = 1; earlier < periods; earlier++)
            if (step_of(last - earlier * period, period, i) != step)
                return false;
    }
    return true;
}

/* A sum, so that it does not matter with which lap a period begins. Counters are left out. */
static uint64_t signature_of(const struct report_lap *last, size_t period, bool in_detail)
{
    uint64_t sum = 0;
    for (const struct report_lap *lap = last; lap > last - period; lap--) {
        uint64_t hash = in_detail ? lap->detail : lap->path;
        for (size_t i = 0; i < WORDS; i++) {
            const uint64_t word = in_detail || step_of(lap, period, i) == 0 ? word_of(lap, i) : 0;
            hash = sim_hash(hash, &word, sizeof word);
        }
        sum += hash;
    }
    return sum;
}

enum report_verdict report_laps_judge(const struct report_lap *laps, size_t count,
                                      uint64_t *signature)
{
    const struct report_lap *const last = laps + count - 1;
    if (count > 1 && count_changes(last, 1) > MOST_CHANGED_WORDS)
        return REPORT_FRUITFUL;
    bool sleeps = false, reads_shared = false;
    for (size_t period = 1; period < count; period++) {
        sleeps |= (last + 1 - period)->sleeps;
        reads_shared |= (last + 1 - period)->reads_shared;
        /*
         * A loop that sleeps is too slow to follow for many periods, so one identical period will
         * do. Its signature then includes `detail`, and a hidden counter makes the next one differ.
         */
        const bool repeats_once =
            sleeps && memcmp(&last->end, &(last - period)->end, sizeof last->end) == 0;
        if (!repeats_once &&
            !(period * REPORT_PERIODS < count && repeats(last, period, REPORT_PERIODS)))
            continue;
        /* A loop that sleeps or counts, and reads no shared memory, is a deliberate delay. */
        if (!reads_shared && (sleeps || count_changes(last, period) > 0))
            return REPORT_FRUITFUL;
        *signature = signature_of(last, period, repeats_once);
        return REPORT_FUTILE;
    }
    return count < REPORT_MOST_LAPS ? REPORT_UNDECIDED : REPORT_FRUITFUL;
}
