/* report.html: the files of page/, around the summary and as much of its pairs as can be drawn. */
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

static void write_top_pairs(struct host_json *json, const struct host_totals *totals)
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
    host_json_number(json, "pair_count", pair_count);
    host_json_array(json, "top_pairs");
    for (size_t i = 0; i < count; i++)
        host_summary_pair(json, totals, top[i]);
    host_json_end(json);
}

static void write_bands(struct host_json *json, const struct host_totals *totals)
{
    host_json_number(json, "band_size", totals->band_size);
    host_json_array(json, "bands");
    for (unsigned from = 0; from < HOST_MOST_BANDS; from++)
        for (unsigned to = 0; to < HOST_MOST_BANDS; to++) {
            const uint64_t *bytes = totals->bands[from][to];
            if (host_all_bytes(bytes) == 0)
                continue;
            host_json_array(json, NULL);
            host_json_number(json, NULL, from);
            host_json_number(json, NULL, to);
            host_json_number(json, NULL, bytes[SIM_TRAFFIC_PAYLOAD]);
            host_json_number(json, NULL, bytes[SIM_TRAFFIC_ATOMIC]);
            host_json_number(json, NULL, bytes[SIM_TRAFFIC_LIBRARY]);
            host_json_end(json);
        }
    host_json_end(json);
}

static bool write_page(FILE *out, struct host_totals *totals)
{
    fwrite(markup, 1, sizeof markup, out);
    fputs("<script id=\"data\" type=\"application/json\">", out);
    struct host_json *json = &(struct host_json){.out = out, .compact = true};
    host_json_object(json, NULL);
    host_summary_members(json, totals);
    write_top_pairs(json, totals);
    write_bands(json, totals);
    host_json_end(json);
    fputs("</script>\n<script>\n", out);
    fwrite(script, 1, sizeof script, out);
    fputs("</script>\n", out);
    return true;
}

const struct host_format host_page_format = {
    "report.html", "<!DOCTYPE html>\n<!-- epimesh-report -->\n", write_page};
