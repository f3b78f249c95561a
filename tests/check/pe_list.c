/* The short spelling of a set of PEs. */
#include "sim/util/pe_list.h"

#include "tests/random.h"
#include "tests/tap.h"

NAMED_CASE(sets_are_short)
{
    EXPECT_STR_EQ(sim_set_format(&(struct sim_set){3, 1, 1}).text, "PE 3");
    EXPECT_STR_EQ(sim_set_format(&(struct sim_set){0, 1, SIM_MAX_PES}).text, "PEs 0-4095");
    EXPECT_STR_EQ(sim_set_format(&(struct sim_set){4095, -2, 2048}).text, "PEs 1,3,...,4095");
    EXPECT_STR_EQ(sim_set_format(&(struct sim_set){0, 4, 4}).text, "PEs 0,4,8,12");
}

/* Adds the PEs that a list names, and returns how many more it says there are. */
static unsigned long read_list(char *text, struct sim_pes *pes)
{
    unsigned long before = 0, last = 0;
    for (text = strchr(text, ' '); *text && strncmp(text, " and ", 5) != 0;) {
        const bool strided = strncmp(text, ",...,", 5) == 0, ranged = *text == '-';
        const unsigned long stride = strided ? last - before : 1;
        const unsigned long next = strtoul(text + (strided ? 5 : 1), &text, 10);
        for (unsigned long pe = strided || ranged ? last : next; pe <= next; pe += stride)
            sim_pes_add(pes, (uint32_t)pe);
        before = last;
        last = next;
    }
    return *text ? strtoul(text + 5, NULL, 10) : 0;
}

NAMED_CASE(a_list_reads_back)
{
    struct random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        struct sim_pes pes = {0}, named = {0};
        for (uint64_t runs = 1 + random_below(&random, 6); runs > 0; runs--) {
            const uint64_t start = random_below(&random, 200),
                           stride = 1 + random_below(&random, 4);
            for (uint64_t left = 1 + random_below(&random, 9); left > 0; left--)
                sim_pes_add(&pes, (uint32_t)(start + left * stride));
        }
        struct sim_string list = sim_pes_format(&pes);
        const unsigned long more = read_list(list.text, &named);
        EXPECT_LE(strlen(list.text), 60);
        EXPECT_EQ(sim_pes_count(&named) + more, sim_pes_count(&pes));
        for (uint32_t pe = 0; pe < 256; pe++)
            EXPECT(!sim_pes_has(&named, pe) || sim_pes_has(&pes, pe));
    }
}
