#include "sim/memory/page_tables.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/pe/descriptors.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/util/atomic.h"
#include "sim/util/proc.h"

enum {
    PAIR_KB = 8,
    FREE_KB = 256, /* each PE's own needs, and a few neighbours */
    LEAST_BUDGET_KB = 256 << 10,
    MEMORY_SHARE = 48,
    FAULTS_BETWEEN_LOOKS = 128,
};

static void *guarded;
static size_t guarded_bytes;
static uint32_t budget_kb, granted_kb = FREE_KB, busy;
static long next_look = 2L * FAULTS_BETWEEN_LOOKS;

void sim_page_tables_guard(void *windows, size_t bytes)
{
    const uint64_t most_kb = (uint64_t)sim_self.pes * (uint64_t)sim_self.pes * PAIR_KB;
    if (most_kb <= LEAST_BUDGET_KB)
        return;
    const uint64_t share_kb =
        (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / 1024 / MEMORY_SHARE;
    if (most_kb <= share_kb)
        return;
    budget_kb = share_kb > LEAST_BUDGET_KB ? (uint32_t)share_kb : LEAST_BUDGET_KB;
    guarded = windows;
    guarded_bytes = bytes;
}

/* Mapping the same memory in the same place frees its tables, and no thread sees a gap. */
static void give_back(void)
{
    const int fd = sim_segment_descriptor();
    if (fd < 0)
        return;
    if (mmap(guarded, guarded_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE | MAP_FIXED,
             fd, (off_t)sim_window_at(sim_self.segment.header, 0)) == MAP_FAILED)
        sim_fail(SIM_EXIT_FAILURE, "cannot map the PEs' memory again: %s", strerror(errno));
    madvise(guarded, guarded_bytes, MADV_DONTDUMP);
}

void sim_page_tables_review(void)
{
    struct rusage usage;
    if (!guarded || !sim_self.reached || getrusage(RUSAGE_SELF, &usage) != 0 ||
        !sim_replace(&busy, 0, 1))
        return;
    sim_self.reached = sim_load(&sim_self.cores[0].raw_stores); /* pointers go unseen */
    if (usage.ru_minflt >= next_look) {
        next_look = usage.ru_minflt + FAULTS_BETWEEN_LOOKS;
        uint32_t *const spent_kb = &sim_self.cores[0].page_tables_kb;
        const uint32_t used = sim_proc_status(SIM_PROC_SELF).page_table_kb;
        if (used > granted_kb && sim_load(spent_kb) + (used - granted_kb) > budget_kb) {
            give_back();
        } else if (used > granted_kb) {
            sim_add(spent_kb, used - granted_kb);
            granted_kb = used;
        }
    }
    sim_store(&busy, 0);
}
