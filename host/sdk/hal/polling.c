/*
 * A host that reads what it has just asked the cores for, or reads one place again and again, takes
 * it that they react within microseconds. So they catch up first.
 */
#include <sched.h>

#include "host/sdk/hal/catch_up.h"
#include "host/sdk/hal/seed.h"

enum {
    READS_IN_A_ROUND = 256, /* more than a wait for a flag on every core makes */
    READ_NS = 1000,         /* what a read is taken to last on the board */
    LONGEST_DELAY_NS = 1000 * 1000 * 1000,
    LONGEST_GAP = 1024,
    FUTILE_WRITES = 64, /* a host that only tests memory must not be slowed by it */
};

static __thread host_core_mask written;
static __thread uint64_t written_at_ns;
static __thread unsigned repeats, futile;

static bool let_run(host_core_mask mask, uint64_t nanoseconds)
{
    struct hal_catch_up catch_up;
    hal_catch_up_begin(&catch_up, mask);
    return hal_catch_up_finish(&catch_up, nanoseconds);
}

/* At 1, 2, 4 and so on, and then at each LONGEST_GAP. */
static bool is_due(unsigned count)
{
    return count % LONGEST_GAP == 0 || (count & (count - 1)) == 0;
}

void hal_note_write(host_core_mask mask)
{
    written |= mask;
    written_at_ns = sim_now_ns();
    repeats = 0;
}

void hal_note_sleep(void)
{
    written = 0;
}

/* The time since the write may have gone on a delay that we do not see, such as an empty loop. */
static void read_after_write(void)
{
    const uint64_t since_ns = sim_now_ns() - written_at_ns;
    futile++;
    if ((futile < FUTILE_WRITES || is_due(futile)) &&
        let_run(written, since_ns < LONGEST_DELAY_NS ? since_ns : LONGEST_DELAY_NS) &&
        hal_catch_up_is_patient())
        futile = 0;
    written = 0;
}

void hal_note_read(const void *shared)
{
    static __thread const void *beginning;
    static __thread unsigned reads, unpaid_reads;
    if (hal_is_seeded()) {
        hal_seed_before_read();
        return;
    }
    unpaid_reads++;
    if (written) {
        read_after_write();
        unpaid_reads = 0;
    } else if (shared == beginning && is_due(++repeats)) {
        let_run(HAL_ALL_CORES, (uint64_t)unpaid_reads * READ_NS);
        unpaid_reads = 0;
    } else if (shared == beginning) {
        sched_yield();
    }
    if (shared == beginning || reads++ % READS_IN_A_ROUND == 0) {
        beginning = shared;
        reads = 1;
    }
}
