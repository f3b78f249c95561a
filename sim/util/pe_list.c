#include "sim/util/pe_list.h"

#include <string.h>

enum {
    WORDS = SIM_MAX_PES / 64,
    LIST_COLUMNS = 28,
    SHORTEST_STRIDED_RUN = 5
};

uint32_t sim_pes_count(const struct sim_pes *pes)
{
    uint32_t count = 0;
    for (size_t i = 0; i < WORDS; i++)
        count += (uint32_t)__builtin_popcountll(pes->bits[i]);
    return count;
}

/* The first member from `pe` on, or SIM_MAX_PES. */
static uint32_t next_member(const struct sim_pes *pes, uint32_t pe)
{
    while (pe < SIM_MAX_PES && !sim_pes_has(pes, pe))
        pe++;
    return pe;
}

/* How many members in a row, from `first` on, are `stride` apart. */
static uint32_t run_length(const struct sim_pes *pes, uint32_t first, uint32_t stride)
{
    uint32_t length = 1;
    for (uint32_t pe = first; pe + stride < SIM_MAX_PES && next_member(pes, pe + 1) == pe + stride;
         pe += stride)
        length++;
    return length;
}

struct sim_string sim_pes_format(const struct sim_pes *pes)
{
    uint32_t left = sim_pes_count(pes);
    struct sim_string list = sim_format("%s", left == 1 ? "PE" : "PEs");
    char separator = ' ';
    for (uint32_t pe = next_member(pes, 0); left > 0; pe = next_member(pes, pe + 1)) {
        if (strlen(list.text) > LIST_COLUMNS && left > 1)
            return sim_format("%s and %u more", list.text, left);
        const uint32_t stride = left > 1 ? next_member(pes, pe + 1) - pe : 1;
        uint32_t length = run_length(pes, pe, stride);
        if (stride > 1 && length < SHORTEST_STRIDED_RUN)
            length = 1;
        const uint32_t last = pe + (length - 1) * stride;
        list = sim_format("%s%c%u", list.text, separator, pe);
        if (length > 1 && stride == 1)
            list = sim_format("%s-%u", list.text, last);
        else if (length > 1)
            list = sim_format("%s,%u,...,%u", list.text, pe + stride, last);
        separator = ',';
        left -= length;
        pe = last;
    }
    return list;
}

struct sim_string sim_set_format(const struct sim_set *set)
{
    struct sim_pes members = {0};
    for (int rank = 0; rank < set->size; rank++)
        sim_pes_add(&members, (uint32_t)sim_set_member(set, rank));
    return sim_pes_format(&members);
}
