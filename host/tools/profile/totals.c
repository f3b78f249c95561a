#include "host/tools/profile/totals.h"

#include <stdlib.h>

#include "host/tools/profile/cost.h"
#include "host/util/util.h"
#include "sim/segment/mapping.h"
#include "sim/util/atomic.h"

uint32_t host_totals_node(const struct host_totals *totals, uint32_t slot)
{
    const struct sim_header *header = totals->subject->segment->header;
    const struct sim_workgroup *group = &totals->subject->group;
    const uint32_t row = sim_slot_row(header, slot) - sim_slot_row(header, group->first_slot);
    const uint32_t col = sim_slot_col(header, slot) - sim_slot_col(header, group->first_slot);
    return slot != SIM_SLOT_OUTSIDE && row < group->rows && col < group->cols
               ? row * group->cols + col
               : totals->node_count;
}

bool host_totals_visit(struct host_totals *totals, host_counters_visitor *visit, void *argument)
{
    const struct host_subject *subject = totals->subject;
    struct host_line *lines[SIM_COUNTERS_SITES];
    for (uint32_t pe = 0; pe < subject->group.pes; pe++) {
        struct sim_counters *counters = sim_counters_map(
            subject->segment, sim_slot_of_pe(subject->segment->header, &subject->group, pe));
        if (!counters)
            return false;
        const bool attached = sim_load(&counters->attached);
        for (uint32_t site = 0; attached && site < SIM_COUNTERS_SITES; site++)
            lines[site] = site == SIM_SITE_UNKNOWN || site < counters->site_count
                              ? host_lines_find(&totals->lines, counters, site)
                              : lines[SIM_SITE_UNKNOWN];
        if (attached)
            visit(argument, pe, counters, lines);
        sim_mapping_close(counters, SIM_COUNTERS_BYTES);
    }
    return true;
}

/* Returns the number of hops. */
static uint32_t route(struct host_totals *totals, struct host_line *line, uint32_t from,
                      uint32_t to, enum sim_traffic traffic, uint64_t bytes)
{
    const uint32_t cols = totals->subject->group.cols;
    uint32_t hops = 0;
    if (!line->link_bytes)
        line->link_bytes = host_allocate(totals->link_count, sizeof *line->link_bytes);
    for (uint32_t at = from; at != to; hops++) {
        const uint32_t link = host_route_link(cols, at, to);
        totals->links[link][traffic] += bytes;
        line->link_bytes[link] += bytes;
        at = host_link_to(cols, link);
    }
    return hops;
}

/* This and the next return the cycles that the flow costs its core. */
static double add_on_mesh(struct host_totals *totals, struct host_line *line, uint32_t from,
                          uint32_t to, const struct sim_counters_flow *flow)
{
    const uint64_t bytes = flow->volume.bytes;
    const uint32_t hops = route(totals, line, from, to, flow->path.traffic, bytes);
    line->mesh_bytes += bytes;
    line->hop_bytes += hops * bytes;
    totals->bands[from / totals->band_size][to / totals->band_size][flow->path.traffic] += bytes;
    if (flow->path.traffic == SIM_TRAFFIC_PAYLOAD) {
        totals->pairs[(size_t)from * totals->node_count + to] += bytes;
        totals->nodes[from].sent += bytes;
        totals->nodes[to].received += bytes;
        totals->mesh_bytes += bytes;
        totals->hop_bytes += hops * bytes;
    }
    return host_cost_on_mesh(flow->path.way, hops, flow->volume);
}

static double add_off_mesh(struct host_totals *totals, uint32_t pe, uint32_t from, uint32_t to,
                           const struct sim_counters_flow *flow)
{
    const uint64_t payload = flow->path.traffic == SIM_TRAFFIC_PAYLOAD ? flow->volume.bytes : 0;
    if (to == totals->node_count)
        totals->nodes[from < totals->node_count ? from : pe].sent_outside += payload;
    if (from == totals->node_count)
        totals->nodes[to < totals->node_count ? to : pe].received_outside += payload;
    return host_cost_off_mesh(flow->path.way, flow->volume);
}

static void add_flow(struct host_totals *totals, uint32_t pe, struct host_line *line,
                     const struct sim_counters_flow *flow)
{
    const uint32_t from = host_totals_node(totals, flow->path.from);
    const uint32_t to = host_totals_node(totals, flow->path.to);
    const double cycles = from < totals->node_count && to < totals->node_count
                              ? add_on_mesh(totals, line, from, to, flow)
                              : add_off_mesh(totals, pe, from, to, flow);
    totals->nodes[pe].cycles += cycles;
    line->core_cycles += cycles;
    line->bytes[flow->path.traffic] += flow->volume.bytes;
    totals->bytes[flow->path.traffic] += flow->volume.bytes;
    if (flow->path.traffic == SIM_TRAFFIC_PAYLOAD)
        totals->transfers += flow->volume.transfers;
}

static void add_counters(void *argument, uint32_t pe, const struct sim_counters *counters,
                         struct host_line *const lines[SIM_COUNTERS_SITES])
{
    struct host_totals *totals = argument;
    struct host_node *node = &totals->nodes[pe];
    node->attached = true;
    node->globals_bytes = counters->globals_bytes;
    node->reserved_bytes = counters->reserved_bytes;
    node->heap_bytes = counters->heap_bytes;
    node->instructions = host_instructions_add(&totals->instructions, counters);
    totals->attached++;
    totals->trace_is_cut |= counters->call_count > totals->subject->call_limit;

    for (uint32_t site = 0; site < counters->site_count && site < SIM_COUNTERS_SITES; site++)
        lines[site]->calls += counters->sites[site].calls;
    for (uint32_t i = 0; i < counters->flow_count && i < SIM_COUNTERS_FLOWS; i++) {
        const struct sim_counters_flow copy = counters->flows[i], *flow = &copy;
        if (flow->volume.bytes > 0 && flow->site < SIM_COUNTERS_SITES &&
            flow->path.traffic < SIM_TRAFFICS && flow->path.way < SIM_WAYS)
            add_flow(totals, pe, lines[flow->site], flow);
    }
    for (struct host_line *line = totals->lines.first; line; line = line->next) {
        if (line->core_cycles > line->slowest_core)
            line->slowest_core = line->core_cycles;
        line->core_cycles = 0;
    }
    if (node->cycles > totals->nodes[totals->slowest_node].cycles)
        totals->slowest_node = pe;
}

static void estimate(struct host_totals *totals)
{
    for (uint32_t link = 0; link < totals->link_count; link++)
        if (host_all_bytes(totals->links[link]) >
            host_all_bytes(totals->links[totals->busiest_link]))
            totals->busiest_link = link;
    totals->cycles = host_cost_together(totals->nodes[totals->slowest_node].cycles,
                                        host_all_bytes(totals->links[totals->busiest_link]));
    for (struct host_line *line = totals->lines.first; line; line = line->next) {
        uint64_t most = 0;
        for (uint32_t link = 0; line->link_bytes && link < totals->link_count; link++)
            if (line->link_bytes[link] > most)
                most = line->link_bytes[link];
        line->cycles = host_cost_together(line->slowest_core, most);
        if (line->cycles > (totals->costliest_line ? totals->costliest_line->cycles : 0))
            totals->costliest_line = line;
    }
}

bool host_totals_read(struct host_totals *totals, const struct host_subject *subject)
{
    const uint32_t nodes = subject->group.rows * subject->group.cols;
    *totals = (struct host_totals){
        .subject = subject,
        .node_count = nodes,
        .link_count = nodes * HOST_DIRECTIONS,
        .nodes = host_allocate(nodes, sizeof *totals->nodes),
        .pairs = host_allocate((size_t)nodes * nodes, sizeof *totals->pairs),
        .links = host_allocate((size_t)nodes * HOST_DIRECTIONS, sizeof *totals->links),
        .band_size = (nodes + HOST_MOST_BANDS - 1) / HOST_MOST_BANDS,
        .bands = host_allocate(HOST_MOST_BANDS, sizeof *totals->bands)};
    if (!host_totals_visit(totals, add_counters, totals))
        return false;
    estimate(totals);
    return true;
}

void host_totals_free(struct host_totals *totals)
{
    host_lines_free(&totals->lines);
    host_instructions_free(&totals->instructions);
    free(totals->nodes);
    free(totals->pairs);
    free(totals->links);
    free(totals->bands);
}
