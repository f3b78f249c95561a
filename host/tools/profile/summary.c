/* summary.json. docs/profile.md describes it; a change of meaning needs a new version. */
#include <inttypes.h>

#include "host/tools/profile/cost.h"
#include "host/tools/profile/formats.h"
#include "host/tools/profile/json.h"
#include "sim/segment/chip.h"

enum {
    VERSION = 1
};

static const char *separator(unsigned *count)
{
    return (*count)++ ? ",\n  " : "\n  ";
}

static void write_bytes(FILE *out, const uint64_t bytes[SIM_TRAFFICS])
{
    fprintf(out,
            "\"bytes\": %" PRIu64 ", \"atomic_bytes\": %" PRIu64 ", \"library_bytes\": %" PRIu64,
            bytes[SIM_TRAFFIC_PAYLOAD], bytes[SIM_TRAFFIC_ATOMIC], bytes[SIM_TRAFFIC_LIBRARY]);
}

static void write_totals(FILE *out, const struct host_totals *totals)
{
    fputs("\"totals\": {", out);
    write_bytes(out, totals->bytes);
    fprintf(out, ", \"transfers\": %" PRIu64 ", \"mean_hops\": %.3f},\n", totals->transfers,
            host_mean_hops(totals->hop_bytes, totals->mesh_bytes));
    fprintf(out,
            "\"estimate\": {\"cycles\": %.0f, \"slowest_core_cycles\": %.0f, "
            "\"busiest_link_cycles\": %.0f, \"megahertz\": %d,\n"
            "  \"note\": \"an estimate of communication alone: " HOST_NOT_COUNTED "\"},\n",
            totals->cycles, totals->nodes[totals->slowest_node].cycles,
            host_cost_of_link(host_all_bytes(totals->links[totals->busiest_link])),
            SIM_CHIP_MEGAHERTZ);
    fprintf(out, "\"trace\": {\"calls_per_pe\": %" PRIu32 ", \"truncated\": %s},\n",
            totals->subject->call_limit, totals->trace_is_cut ? "true" : "false");
}

static void write_lines(FILE *out, const struct host_totals *totals)
{
    unsigned count = 0;
    fputs("\"lines\": [", out);
    for (const struct host_line *line = totals->lines.first; line; line = line->next) {
        if (line->calls == 0 && host_all_bytes(line->bytes) == 0)
            continue;
        fprintf(out, "%s{\"place\": %s, \"routine\": %s, \"calls\": %" PRIu64 ", ",
                separator(&count), line->json_place, line->json_routine, line->calls);
        write_bytes(out, line->bytes);
        fprintf(out, ", \"mean_hops\": %.3f, \"estimated_cycles\": %.0f}",
                host_mean_hops(line->hop_bytes, line->mesh_bytes), line->cycles);
    }
    fputs("],\n", out);
}

static void write_cores(FILE *out, const struct host_totals *totals)
{
    unsigned count = 0;
    fputs("\"cores\": [", out);
    for (uint32_t pe = 0; pe < totals->node_count; pe++) {
        const struct host_node *node = &totals->nodes[pe];
        if (!node->attached)
            continue;
        fprintf(out,
                "%s{\"pe\": %" PRIu32 ", \"sent\": %" PRIu64 ", \"received\": %" PRIu64
                ", \"sent_off_mesh\": %" PRIu64 ", \"received_off_mesh\": %" PRIu64
                ", \"globals\": %" PRIu64 ", \"heap\": %" PRIu64 ", \"reserved\": %" PRIu64
                ", \"estimated_cycles\": %.0f}",
                separator(&count), pe, node->sent, node->received, node->sent_outside,
                node->received_outside, node->globals_bytes, node->heap_bytes, node->reserved_bytes,
                node->cycles);
    }
    fputs("],\n", out);
}

static void write_links(FILE *out, const struct host_totals *totals)
{
    unsigned count = 0;
    fputs("\"links\": [", out);
    for (uint32_t link = 0; link < totals->link_count; link++) {
        if (host_all_bytes(totals->links[link]) == 0)
            continue;
        fprintf(out, "%s{\"from\": %" PRIu32 ", \"to\": %" PRIu32 ", \"direction\": \"%s\", ",
                separator(&count), host_link_from(link),
                host_link_to(totals->subject->group.cols, link), host_link_direction(link));
        write_bytes(out, totals->links[link]);
        fputc('}', out);
    }
    fputs("],\n", out);
}

void host_summary_members(FILE *out, const struct host_totals *totals)
{
    const struct host_subject *subject = totals->subject;
    fprintf(out, "\n\"version\": %d,\n\"program\": ", VERSION);
    host_json_string(out, subject->program);
    fprintf(out,
            ",\n\"status\": %d,\n\"pes\": %" PRIu32 ",\n\"rows\": %" PRIu32 ",\n\"cols\": %" PRIu32
            ",\n",
            subject->status, subject->group.pes, subject->group.rows, subject->group.cols);
    if (subject->segment->header->map == SIM_MAP_EXACT)
        fprintf(out, "\"memory_limit\": %d,\n", SIM_SRAM_BYTES);
    else
        fputs("\"memory_limit\": null,\n", out);
    write_totals(out, totals);
    write_lines(out, totals);
    write_cores(out, totals);
    write_links(out, totals);
}

static bool write_summary(FILE *out, struct host_totals *totals)
{
    unsigned count = 0;
    host_summary_members(out, totals);
    fputs("\"pairs\": [", out);
    const uint64_t *bytes = totals->pairs;
    for (uint32_t from = 0; from < totals->node_count; from++)
        for (uint32_t to = 0; to < totals->node_count; to++, bytes++)
            if (*bytes)
                fprintf(out,
                        "%s{\"from\": %" PRIu32 ", \"to\": %" PRIu32 ", \"bytes\": %" PRIu64 "}",
                        separator(&count), from, to, *bytes);
    fputs("]\n}\n", out);
    return true;
}

const struct host_format host_summary_format = {"summary.json", "{\"format\": \"epimesh-summary\",",
                                                write_summary};
