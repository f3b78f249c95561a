/* report.html: the files of page/, around the summary and as much of its pairs as can be drawn. */
#include <inttypes.h>

#include "host/tools/profile/formats.h"

enum {
    TOP_PAIRS = 12
};

static const unsigned char markup[] = {
#include "host/tools/profile/markup.inc"
};

static const unsigned char script[] = {
#include "host/tools/profile/script.inc"
};

static void write_top_pairs(FILE *out, const struct host_totals *totals)
{
    size_t top[TOP_PAIRS + 1], count = 0, pair_count = 0;
    for (size_t pair = 0; pair < (size_t)totals->node_count * totals->node_count; pair++) {
        if (totals->pairs[pair] == 0)
            continue;
        size_t at = count;
        for (; at > 0 && totals->pairs[top[at - 1]] < totals->pairs[pair]; at--)
            top[at] = top[at - 1];
        top[at] = pair;
        count += count < TOP_PAIRS;
        pair_count++;
    }
    fprintf(out, "\"pair_count\": %zu,\n\"top_pairs\": [", pair_count);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s{\"from\": %zu, \"to\": %zu, \"bytes\": %" PRIu64 "}", i ? "," : "",
                top[i] / totals->node_count, top[i] % totals->node_count, totals->pairs[top[i]]);
    fputs("],\n", out);
}

static void write_bands(FILE *out, const struct host_totals *totals)
{
    unsigned count = 0;
    fprintf(out, "\"band_size\": %" PRIu32 ",\n\"bands\": [", totals->band_size);
    for (unsigned from = 0; from < HOST_MOST_BANDS; from++)
        for (unsigned to = 0; to < HOST_MOST_BANDS; to++) {
            const uint64_t *bytes = totals->bands[from][to];
            if (host_all_bytes(bytes) > 0)
                fprintf(out, "%s[%u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", count++ ? "," : "",
                        from, to, bytes[SIM_TRAFFIC_PAYLOAD], bytes[SIM_TRAFFIC_ATOMIC],
                        bytes[SIM_TRAFFIC_LIBRARY]);
        }
    fputs("]", out);
}

static bool write_page(FILE *out, struct host_totals *totals)
{
    fwrite(markup, 1, sizeof markup, out);
    fputs("<script id=\"data\" type=\"application/json\">{", out);
    host_summary_members(out, totals);
    write_top_pairs(out, totals);
    write_bands(out, totals);
    fputs("}</script>\n<script>\n", out);
    fwrite(script, 1, sizeof script, out);
    fputs("</script>\n", out);
    return true;
}

const struct host_format host_page_format = {
    "report.html", "<!DOCTYPE html>\n<!-- epimesh-report -->\n", write_page};
