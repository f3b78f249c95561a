/* summary.json. docs/profile.md describes it; a change of meaning needs a new version. */
#include <string.h>

#include "host/tools/profile/cost.h"
#include "host/tools/profile/formats.h"
#include "sim/segment/chip.h"
#include "sim/util/string.h"

enum {
    VERSION = 1
};

static void write_bytes(struct host_json *json, const uint64_t bytes[SIM_TRAFFICS])
{
    host_json_number(json, "bytes", bytes[SIM_TRAFFIC_PAYLOAD]);
    host_json_number(json, "atomic_bytes", bytes[SIM_TRAFFIC_ATOMIC]);
    host_json_number(json, "library_bytes", bytes[SIM_TRAFFIC_LIBRARY]);
}

static void write_totals(struct host_json *json, const struct host_totals *totals)
{
    host_json_object(json, "totals");
    write_bytes(json, totals->bytes);
    host_json_number(json, "transfers", totals->transfers);
    host_json_real(json, "mean_hops", host_mean_hops(totals->hop_bytes, totals->mesh_bytes), 3);
    host_json_end(json);

    host_json_object(json, "estimate");
    host_json_real(json, "cycles", totals->cycles, 0);
    host_json_real(json, "slowest_core_cycles", totals->nodes[totals->slowest_node].cycles, 0);
    host_json_real(json, "busiest_link_cycles",
                   host_cost_of_link(host_all_bytes(totals->links[totals->busiest_link])), 0);
    host_json_number(json, "megahertz", SIM_CHIP_MEGAHERTZ);
    host_json_string(
        json, "note",
        sim_format("an estimate of communication alone: %s", host_not_counted(totals)).text);
    host_json_end(json);

    host_json_object(json, "trace");
    host_json_number(json, "calls_per_pe", totals->subject->call_limit);
    host_json_bool(json, "truncated", totals->trace_is_cut);
    host_json_end(json);
}

static void write_lines(struct host_json *json, const struct host_totals *totals)
{
    host_json_array(json, "lines");
    for (const struct host_line *line = totals->lines.first; line; line = line->next) {
        if (line->calls == 0 && host_all_bytes(line->bytes) == 0)
            continue;
        host_json_object(json, NULL);
        host_json_string(json, "place", line->place);
        host_json_string(json, "routine", line->routine);
        host_json_number(json, "calls", line->calls);
        write_bytes(json, line->bytes);
        host_json_real(json, "mean_hops", host_mean_hops(line->hop_bytes, line->mesh_bytes), 3);
        host_json_real(json, "estimated_cycles", line->cycles, 0);
        host_json_end(json);
    }
    host_json_end(json);
}

static void write_count(struct host_json *json, const char *name, bool known, double count)
{
    if (known)
        host_json_real(json, name, count, 0);
    else
        host_json_string(json, name, NULL);
}

static void write_instructions(struct host_json *json, const struct host_totals *totals)
{
    const struct host_instructions *const all = &totals->instructions;
    host_json_object(json, "instructions");
    write_count(json, "total", all->estimated > 0, all->total);
    write_count(json, "most_on_a_core", all->estimated > 0, all->most_on_a_core);
    host_json_string(json, "lack",
                     all->lack || all->estimated > 0 ? all->lack
                                                     : "no program built by oshcc --chip ran");
    host_json_array(json, "lines");
    for (const struct host_computation *row = all->first; row; row = row->next) {
        host_json_object(json, NULL);
        host_json_string(json, "place", basename(row->place));
        host_json_string(json, "routine", row->routine);
        host_json_string(json, "meaning", row->cost ? row->cost->meaning : NULL);
        write_count(json, "calls", row->routine != NULL, row->calls);
        write_count(json, "instructions", !row->routine || row->cost, row->instructions);
        host_json_end(json);
    }
    host_json_end(json);
    host_json_end(json);
}

static void write_cores(struct host_json *json, const struct host_totals *totals)
{
    host_json_array(json, "cores");
    for (uint32_t pe = 0; pe < totals->node_count; pe++) {
        const struct host_node *node = &totals->nodes[pe];
        if (!node->attached)
            continue;
        host_json_object(json, NULL);
        host_json_number(json, "pe", pe);
        host_json_number(json, "sent", node->sent);
        host_json_number(json, "received", node->received);
        host_json_number(json, "sent_off_mesh", node->sent_outside);
        host_json_number(json, "received_off_mesh", node->received_outside);
        host_json_number(json, "globals", node->globals_bytes);
        host_json_number(json, "heap", node->heap_bytes);
        host_json_number(json, "reserved", node->reserved_bytes);
        host_json_real(json, "estimated_cycles", node->cycles, 0);
        host_summary_sram(json, totals->subject, pe);
        write_count(json, "estimated_instructions", totals->instructions.estimated > 0,
                    node->instructions);
        host_json_end(json);
    }
    host_json_end(json);
}

static void write_links(struct host_json *json, const struct host_totals *totals)
{
    host_json_array(json, "links");
    for (uint32_t link = 0; link < totals->link_count; link++) {
        if (host_all_bytes(totals->links[link]) == 0)
            continue;
        host_json_object(json, NULL);
        host_json_number(json, "from", host_link_from(link));
        host_json_number(json, "to", host_link_to(totals->subject->group.cols, link));
        host_json_string(json, "direction", host_link_direction(link));
        write_bytes(json, totals->links[link]);
        host_json_end(json);
    }
    host_json_end(json);
}

void host_summary_members(struct host_json *json, const struct host_totals *totals)
{
    const struct host_subject *subject = totals->subject;
    host_json_number(json, "version", VERSION);
    host_json_string(json, "program", subject->program);
    host_json_number(json, "status", (uint64_t)subject->status);
    host_json_number(json, "pes", subject->group.pes);
    host_json_number(json, "rows", subject->group.rows);
    host_json_number(json, "cols", subject->group.cols);
    if (subject->segment->header->map == SIM_MAP_EXACT)
        host_json_number(json, "memory_limit", SIM_SRAM_BYTES);
    else
        host_json_string(json, "memory_limit", NULL);
    write_totals(json, totals);
    write_lines(json, totals);
    write_instructions(json, totals);
    write_cores(json, totals);
    write_links(json, totals);
}

void host_summary_pair(struct host_json *json, const struct host_totals *totals, size_t pair)
{
    host_json_object(json, NULL);
    host_json_number(json, "from", pair / totals->node_count);
    host_json_number(json, "to", pair % totals->node_count);
    host_json_number(json, "bytes", totals->pairs[pair]);
    host_json_end(json);
}

static bool write_summary(FILE *out, struct host_totals *totals)
{
    struct host_json *json = &(struct host_json){.out = out, .depth = 1}; /* opened by the mark */
    host_summary_members(json, totals);
    host_json_array(json, "pairs");
    for (size_t pair = 0; pair < (size_t)totals->node_count * totals->node_count; pair++)
        if (totals->pairs[pair])
            host_summary_pair(json, totals, pair);
    host_json_end(json);
    host_json_end(json);
    return true;
}

const struct host_format host_summary_format = {"summary.json", "{\"format\": \"epimesh-summary\",",
                                                write_summary};
