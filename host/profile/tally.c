#include "host/profile/tally.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "host/daemon/util.h"
#include "host/profile/cost.h"

uint32_t host_tally_node(const struct host_tally *tally, uint32_t slot)
{
    const struct sim_header *header = tally->subject->segment->header;
    const struct sim_workgroup *group = &tally->subject->group;
    const uint32_t row = sim_slot_row(header, slot) - sim_slot_row(header, group->first_slot);
    const uint32_t col = sim_slot_col(header, slot) - sim_slot_col(header, group->first_slot);
    return slot != SIM_SLOT_OUTSIDE && row < group->rows && col < group->cols
               ? row * group->cols + col
               : tally->node_count;
}

bool host_tally_visit(struct host_tally *tally, host_ledger_visitor *visit, void *argument)
{
    const struct host_subject *subject = tally->subject;
    struct host_line *lines[SIM_LEDGER_SITES];
    for (uint32_t pe = 0; pe < subject->group.pes; pe++) {
        struct sim_ledger *ledger = sim_ledger_map(
            subject->segment, sim_slot_of_pe(subject->segment->header, &subject->group, pe));
        if (!ledger)
            return false;
        for (uint32_t site = 0; ledger->attached && site < SIM_LEDGER_SITES; site++)
            lines[site] = site == SIM_SITE_UNKNOWN || site < ledger->site_count
                              ? host_lines_find(&tally->lines, ledger, site)
                              : lines[SIM_SITE_UNKNOWN];
        if (ledger->attached)
            visit(argument, pe, ledger, lines);
        munmap(ledger, SIM_LEDGER_BYTES);
    }
    return true;
}

/* Returns the number of hops. */
static uint32_t route(struct host_tally *tally, struct host_line *line, uint32_t from, uint32_t to,
                      enum sim_traffic traffic, uint64_t bytes)
{
    const uint32_t cols = tally->subject->group.cols;
    uint32_t hops = 0;
    if (!line->link_bytes)
        line->link_bytes = host_allocate(tally->link_count, sizeof *line->link_bytes);
    for (uint32_t at = from; at != to; hops++) {
        const uint32_t link = host_route_link(cols, at, to);
        tally->links[link][traffic] += bytes;
        line->link_bytes[link] += bytes;
        at = host_link_to(cols, link);
    }
    return hops;
}

/* This and the next return the cycles that the flow costs its core. */
static double add_on_mesh(struct host_tally *tally, struct host_line *line, uint32_t from,
                          uint32_t to, const struct sim_ledger_flow *flow)
{
    const uint64_t bytes = flow->volume.bytes;
    const uint32_t hops = route(tally, line, from, to, flow->path.traffic, bytes);
    line->mesh_bytes += bytes;
    line->hop_bytes += hops * bytes;
    tally->bands[from / tally->band_size][to / tally->band_size][flow->path.traffic] += bytes;
    if (flow->path.traffic == SIM_TRAFFIC_PAYLOAD) {
        tally->pairs[(size_t)from * tally->node_count + to] += bytes;
        tally->nodes[from].sent += bytes;
        tally->nodes[to].received += bytes;
        tally->mesh_bytes += bytes;
        tally->hop_bytes += hops * bytes;
    }
    return host_cost_on_mesh(flow->path.way, hops, flow->volume);
}

static double add_off_mesh(struct host_tally *tally, uint32_t pe, uint32_t from, uint32_t to,
                           const struct sim_ledger_flow *flow)
{
    const uint64_t payload = flow->path.traffic == SIM_TRAFFIC_PAYLOAD ? flow->volume.bytes : 0;
    if (to == tally->node_count)
        tally->nodes[from < tally->node_count ? from : pe].sent_outside += payload;
    if (from == tally->node_count)
        tally->nodes[to < tally->node_count ? to : pe].received_outside += payload;
    return host_cost_off_mesh(flow->path.way, flow->volume);
}

static void add_flow(struct host_tally *tally, uint32_t pe, struct host_line *line,
                     const struct sim_ledger_flow *flow)
{
    const uint32_t from = host_tally_node(tally, flow->path.from);
    const uint32_t to = host_tally_node(tally, flow->path.to);
    const double cycles = from < tally->node_count && to < tally->node_count
                              ? add_on_mesh(tally, line, from, to, flow)
                              : add_off_mesh(tally, pe, from, to, flow);
    tally->nodes[pe].cycles += cycles;
    line->core_cycles += cycles;
    line->bytes[flow->path.traffic] += flow->volume.bytes;
    tally->bytes[flow->path.traffic] += flow->volume.bytes;
    if (flow->path.traffic == SIM_TRAFFIC_PAYLOAD)
        tally->transfers += flow->volume.transfers;
}

static void add_ledger(void *argument, uint32_t pe, const struct sim_ledger *ledger,
                       struct host_line *const lines[SIM_LEDGER_SITES])
{
    struct host_tally *tally = argument;
    struct host_node *node = &tally->nodes[pe];
    node->attached = true;
    node->globals_bytes = ledger->globals_bytes;
    node->reserved_bytes = ledger->reserved_bytes;
    node->heap_bytes = ledger->heap_bytes;
    tally->attached++;
    tally->trace_is_cut |= ledger->call_count > tally->subject->call_limit;

    for (uint32_t site = 0; site < ledger->site_count && site < SIM_LEDGER_SITES; site++)
        lines[site]->calls += ledger->sites[site].calls;
    for (uint32_t i = 0; i < ledger->flow_count && i < SIM_LEDGER_FLOWS; i++) {
        const struct sim_ledger_flow *flow = &ledger->flows[i];
        if (flow->volume.bytes > 0 && flow->site < SIM_LEDGER_SITES &&
            flow->path.traffic < SIM_TRAFFICS && flow->path.way < SIM_WAYS)
            add_flow(tally, pe, lines[flow->site], flow);
    }
    for (struct host_line *line = tally->lines.first; line; line = line->next) {
        if (line->core_cycles > line->slowest_core)
            line->slowest_core = line->core_cycles;
        line->core_cycles = 0;
    }
    if (node->cycles > tally->nodes[tally->slowest_node].cycles)
        tally->slowest_node = pe;
}

static void estimate(struct host_tally *tally)
{
    for (uint32_t link = 0; link < tally->link_count; link++)
        if (host_all_bytes(tally->links[link]) > host_all_bytes(tally->links[tally->busiest_link]))
            tally->busiest_link = link;
    tally->cycles = host_cost_together(tally->nodes[tally->slowest_node].cycles,
                                       host_all_bytes(tally->links[tally->busiest_link]));
    for (struct host_line *line = tally->lines.first; line; line = line->next) {
        uint64_t most = 0;
        for (uint32_t link = 0; line->link_bytes && link < tally->link_count; link++)
            if (line->link_bytes[link] > most)
                most = line->link_bytes[link];
        line->cycles = host_cost_together(line->slowest_core, most);
        if (line->cycles > (tally->costliest_line ? tally->costliest_line->cycles : 0))
            tally->costliest_line = line;
    }
}

bool host_tally_read(struct host_tally *tally, const struct host_subject *subject)
{
    const uint32_t nodes = subject->group.rows * subject->group.cols;
    *tally = (struct host_tally){
        .subject = subject,
        .node_count = nodes,
        .link_count = nodes * HOST_DIRECTIONS,
        .nodes = host_allocate(nodes, sizeof *tally->nodes),
        .pairs = host_allocate((size_t)nodes * nodes, sizeof *tally->pairs),
        .links = host_allocate((size_t)nodes * HOST_DIRECTIONS, sizeof *tally->links),
        .band_size = (nodes + HOST_MOST_BANDS - 1) / HOST_MOST_BANDS,
        .bands = host_allocate(HOST_MOST_BANDS, sizeof *tally->bands)};
    if (!host_tally_visit(tally, add_ledger, tally))
        return false;
    estimate(tally);
    return true;
}

void host_tally_free(struct host_tally *tally)
{
    host_lines_free(&tally->lines);
    free(tally->nodes);
    free(tally->pairs);
    free(tally->links);
    free(tally->bands);
}
