#include "sim/pe/count.h"

#include "sim/pe/call.h"
#include "sim/pe/self.h"
#include "sim/util/atomic.h"
#include "sim/util/clock.h"

enum {
    /* Enough for every path to and from this core, under the unknown site. */
    SPARE_FLOWS = 8 * (SIM_MAX_PES + 1)
};

struct sim_counters *sim_counters;
struct sim_fixed_memory sim_fixed_memory;

static void add(sim_u64 *counter, uint64_t amount)
{
    __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static uint32_t thread_number(void)
{
    static uint32_t threads;
    static SIM_THREAD_LOCAL uint32_t own;
    if (own == 0)
        own = sim_add(&threads, 1) + 1;
    return own - 1;
}

/* The count stops just past the limit, which shows that calls were left out. */
static struct sim_counters_call *trace(uint16_t site)
{
    if (sim_load(&sim_counters->call_count) > sim_counters->call_limit)
        return NULL;
    const uint32_t index = sim_add(&sim_counters->call_count, 1);
    if (index >= sim_counters->call_limit)
        return NULL;
    sim_counters->calls[index] = (struct sim_counters_call){
        .begin_ns = sim_now_ns(), .site = site, .thread = thread_number()};
    return &sim_counters->calls[index];
}

struct sim_count sim_count_begin(bool traced)
{
    if (!sim_counters || sim_self.forked)
        return (struct sim_count){0};
    const uint16_t site = sim_count_site();
    add(&sim_counters->sites[site].calls, 1);
    return (struct sim_count){traced ? trace(site) : NULL, site, true};
}

void sim_count_end(struct sim_count *count)
{
    if (count->traced)
        count->traced->end_ns = sim_now_ns();
    *count = (struct sim_count){0};
}

static struct sim_counters_flow *flow_of(uint16_t site, struct sim_path path)
{
    const uint32_t hash = path.from * 31U + path.to * 17U + site * 613U + path.way;
    uint32_t *const bucket = &sim_counters->buckets[hash % SIM_COUNTERS_BUCKETS];
    for (uint32_t link = sim_load(bucket); link; link = sim_counters->flows[link - 1].next) {
        struct sim_counters_flow *const flow = &sim_counters->flows[link - 1];
        if (flow->site == site && memcmp(&flow->path, &path, sizeof path) == 0)
            return flow;
    }
    const uint32_t room = SIM_COUNTERS_FLOWS - (site == SIM_SITE_UNKNOWN ? 0 : SPARE_FLOWS);
    if (sim_load(&sim_counters->flow_count) >= room)
        return NULL;
    const uint32_t index = sim_add(&sim_counters->flow_count, 1);
    if (index >= SIM_COUNTERS_FLOWS)
        return NULL;
    struct sim_counters_flow *const flow = &sim_counters->flows[index];
    flow->site = site;
    flow->path = path;
    do
        flow->next = sim_load(bucket);
    while (!sim_replace(bucket, flow->next, index + 1));
    return flow;
}

void sim_count_transfer(const struct sim_count *count, struct sim_path path,
                        struct sim_volume volume)
{
    const bool library = path.traffic == SIM_TRAFFIC_LIBRARY;
    if (!count->open || volume.bytes == 0 || (library && path.from == path.to))
        return;
    struct sim_counters_flow *flow = flow_of(count->site, path);
    if (!flow && !(flow = flow_of(SIM_SITE_UNKNOWN, path)))
        return;
    add(&flow->volume.transfers, volume.transfers);
    add(&flow->volume.words, volume.words);
    add(&flow->volume.bytes, volume.bytes);

    struct sim_counters_call *const call = count->traced;
    if (call && !library && (call->bytes == 0 || call->path.traffic == path.traffic)) {
        call->path = path;
        call->bytes += volume.bytes;
    }
}
