#include "host/report/pe_list.h"

enum {
    WORDS = SIM_MAX_PES / 64,
    LIST_COLUMNS = 24,
    SHORTEST_STRIDED_RUN = 5
};

void report_pes_merge(struct report_pes *into, const struct report_pes *from)
{
    for (size_t i = 0; i < WORDS; i++)
        into->bits[i] |= from->bits[i];
}

uint32_t report_pes_count(const struct report_pes *pes)
{
    uint32_t count = 0;
    for (size_t i = 0; i < WORDS; i++)
        count += (uint32_t)__builtin_popcountll(pes->bits[i]);
    return count;
}

/* The first member from `pe` on, or SIM_MAX_PES. */
static uint32_t next_member(const struct report_pes *pes, uint32_t pe)
{
    while (pe < SIM_MAX_PES && !report_pes_has(pes, pe))
        pe++;
    return pe;
}

/* How many members in a row, from `first` on, are `stride` apart. */
static uint32_t run_length(const struct report_pes *pes, uint32_t first, uint32_t stride)
{
    uint32_t length = 1;
    for (uint32_t pe = first; pe + stride < SIM_MAX_PES && next_member(pes, pe + 1) == pe + stride;
         pe += stride)
        length++;
    return length;
}

void report_pes_print(FILE *out, const struct report_pes *pes)
{
    uint32_t left = report_pes_count(pes);
    fputs(left == 1 ? "PE " : "PEs ", out);
    int columns = 0;
    for (uint32_t pe = next_member(pes, 0); left > 0; pe = next_member(pes, pe + 1)) {
        if (columns > LIST_COLUMNS && left > 1) {
            fprintf(out, " and %u more", left);
            return;
        }
        const uint32_t stride = left > 1 ? next_member(pes, pe + 1) - pe : 1;
        uint32_t length = run_length(pes, pe, stride);
        if (stride > 1 && length < SHORTEST_STRIDED_RUN)
            length = 1;
        const uint32_t last = pe + (length - 1) * stride;
        columns += fprintf(out, "%s%u", columns ? "," : "", pe);
        if (length > 1 && stride == 1)
            columns += fprintf(out, "-%u", last);
        else if (length > 1)
            columns += fprintf(out, ",%u,...,%u", pe + stride, last);
        left -= length;
        pe = last;
    }
}
