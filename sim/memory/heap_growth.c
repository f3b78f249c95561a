#include "sim/memory/heap_growth.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/single_threaded.h>

#include "sim/memory/blocks.h"
#include "sim/memory/map.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"
#include "sim/segment/mapping.h"
#include "sim/segment/settings.h"
#include "sim/util/atomic.h"
#include "sim/util/proc.h"

static bool exceeds_heap(uint64_t bytes)
{
    return sim_heap_bytes_for(bytes) > sim_self.segment.header->heap_bytes;
}

void sim_heap_ask(void)
{
    char error[SIM_ERROR_BYTES];
    uint64_t bytes;
    const struct sim_header *const header = sim_self.segment.header;
    if (!sim_setting_heap_bytes(header->rows, header->cols, &bytes, error)) {
        sim_finding(SIM_FINDING_HEAP_SIZE, "%s", sim_say_text(error).text);
        return;
    }
    sim_u64 *const wanted = &sim_self.segment.common->wanted_heap_bytes;
    sim_u64 most = 0;
    while (sim_setting(SIM_SETTING_SYMMETRIC_SIZE) && exceeds_heap(bytes) && most < bytes &&
           !__atomic_compare_exchange_n(wanted, &most, bytes, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        continue;
}

/* Why this PE's window must stay where it is, or null. */
static const char *find_obstacle(void)
{
    if (sim_self.segment.header->areas[SIM_AREA_RACE].bytes > 0)
        return "the race detector has been sized for the old heap";
    const uint32_t own_threads = 1 + (sim_self.core->library_thread != 0);
    if (sim_self.globals[0].bytes > 0 && !__libc_single_threaded &&
        sim_proc_status(SIM_PROC_SELF).threads > own_threads)
        return "it has other threads by now, whose stores to globals would be lost";
    return NULL;
}

static void move_window(void)
{
    char error[SIM_ERROR_BYTES];
    const struct sim_header *const header = sim_self.segment.header;
    sim_mapping_close((void *)sim_self.heap.begin, sim_self.heap.bytes);
    sim_mapping_close(sim_self.windows,
                      (size_t)header->rows << (header->col_bits + header->window_bits));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* a handler's stores would be lost too */
    const bool moved = sim_map_open(error) && sim_map_attach(error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!moved)
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    sim_self_derive();
    if (!sim_self.observed)
        sim_blocks_trust((struct sim_span){sim_self.heap.begin, sim_self.heap.bytes});
}

bool sim_heap_grow(void (*barrier)(void))
{
    struct sim_common *const common = sim_self.segment.common;
    const uint64_t wanted = __atomic_load_n(&common->wanted_heap_bytes, __ATOMIC_RELAXED);
    if (!exceeds_heap(wanted) || sim_self.ending)
        return false;
    const char *const obstacle = sim_segment_descriptor() < 0
                                     ? "it has closed the descriptor of the mesh's memory"
                                     : find_obstacle();
    if (obstacle && sim_replace(&common->unmovable_pe, 0, (uint32_t)sim_self.pe + 1))
        sim_finding(SIM_FINDING_HEAP_SIZE,
                    "the heap of PE %d cannot grow to %" PRIu64 " bytes in %s: %s\n"
                    "  set SHMEM_SYMMETRIC_SIZE before the program starts",
                    sim_self.pe, wanted,
                    sim_say_call(sim_self.pe, sim_call_routine(), (uintptr_t)sim_call_site()).text,
                    obstacle);
    barrier();
    if (sim_load(&common->unmovable_pe))
        return false;
    char error[SIM_ERROR_BYTES];
    if (sim_self.pe == 0 && !sim_segment_replace_windows(&sim_self.segment, wanted, error))
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    barrier();
    move_window();
    barrier();
    return true;
}
