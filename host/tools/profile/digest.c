#include <inttypes.h>
#include <string.h>

#include "host/tools/profile/formats.h"
#include "sim/segment/chip.h"

static void print_files(FILE *out, const struct host_totals *totals, const char *folder)
{
    const struct host_subject *subject = totals->subject;
    fprintf(out, "epimesh: profile: %" PRIu32 " %s, mesh %" PRIu32 "x%" PRIu32 "; see %s/%s",
            totals->attached, totals->attached == 1 ? "PE" : "PEs", subject->group.rows,
            subject->group.cols, folder, host_page_format.name);
    if (totals->trace_is_cut)
        fprintf(out, " (%s stops after %" PRIu32 " calls a PE)", host_trace_format.name,
                subject->call_limit);
    fputc('\n', out);
}

static void print_instructions(FILE *out, const struct host_instructions *all)
{
    const struct host_computation *most = all->first;
    for (const struct host_computation *row = most; row; row = row->next)
        if (row->instructions > most->instructions)
            most = row;
    if (most && all->total > 0) {
        fprintf(out, "  instructions: an estimated %.0f on the busiest core; of all, %.0f%% at %s",
                all->most_on_a_core, 100 * most->instructions / all->total, basename(most->place));
        if (most->cost)
            fprintf(out, ", in %s", most->cost->meaning ? most->cost->meaning : most->routine);
        fputc('\n', out);
    }
    if (all->lack)
        fprintf(out, "  instructions: not estimated, since %s\n", all->lack);
}

void host_digest(FILE *out, const struct host_totals *totals, const char *folder)
{
    print_files(out, totals, folder);
    const uint64_t payload = totals->bytes[SIM_TRAFFIC_PAYLOAD];
    fprintf(out, "  puts and gets: %" PRIu64 " bytes", payload);
    if (payload > totals->mesh_bytes)
        fprintf(out, " (%" PRIu64 " off the mesh)", payload - totals->mesh_bytes);
    fprintf(out,
            ", %.2f hops on average; atomics: %" PRIu64 " bytes; the library's own: %" PRIu64
            " bytes\n",
            host_mean_hops(totals->hop_bytes, totals->mesh_bytes),
            totals->bytes[SIM_TRAFFIC_ATOMIC], totals->bytes[SIM_TRAFFIC_LIBRARY]);

    const uint32_t link = totals->busiest_link;
    const uint64_t load = host_all_bytes(totals->links[link]);
    if (load > 0)
        fprintf(out, "  busiest link: %s from PE %" PRIu32 " to %" PRIu32 ", %" PRIu64 " bytes\n",
                host_link_direction(link), host_link_from(link),
                host_link_to(totals->subject->group.cols, link), load);
    else
        fputs("  busiest link: none is used\n", out);

    const struct host_line *line = totals->costliest_line;
    if (line)
        fprintf(out, "  costliest line: %s at %s, an estimated %.0f cycles\n", line->routine,
                line->place, line->cycles);
    else
        fputs("  costliest line: none reaches another core\n", out);
    fprintf(out, "  estimate: %.0f cycles, %.3f ms at %d MHz; %s\n", totals->cycles,
            totals->cycles / SIM_CHIP_MEGAHERTZ / 1000, SIM_CHIP_MEGAHERTZ,
            host_not_counted(totals));
    print_instructions(out, &totals->instructions);
}
