/* Puts a text in DRAM, has every core count a share of it, and adds up their histograms. */
#include <e-hal.h>
#include <e-loader.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "histogram.h"

enum {
    TEXT_BYTES = 65536
};

static void add_counts(e_epiphany_t *cores, unsigned row, unsigned col, uint32_t counts[BINS])
{
    struct work work = {0};
    while (!work.done)
        e_read(cores, row, col, WORK_ADDRESS + offsetof(struct work, done), &work.done,
               sizeof work.done);
    e_read(cores, row, col, WORK_ADDRESS, &work, sizeof work);
    for (int bin = 0; bin < BINS; bin++)
        counts[bin] += work.counts[bin];
}

int main(void)
{
    static const char phrase[] = "every core counts a few bytes of the text; ";
    static unsigned char text[TEXT_BYTES];
    uint32_t expected[BINS] = {0};
    for (size_t i = 0; i < sizeof text; i++) {
        text[i] = (unsigned char)phrase[i % strlen(phrase)];
        expected[text[i]]++;
    }

    e_platform_t chip;
    e_epiphany_t cores;
    e_mem_t dram;
    if (e_init(NULL) != E_OK || e_reset_system() != E_OK || e_get_platform_info(&chip) != E_OK ||
        e_alloc(&dram, TEXT_OFFSET, sizeof text) != E_OK ||
        e_open(&cores, 0, 0, chip.rows, chip.cols) != E_OK ||
        e_load_group("core.elf", &cores, 0, 0, chip.rows, chip.cols, E_FALSE) != E_OK)
        return 1;

    /* Loading zeroes SRAM, so the arguments are written after it, and before the start. */
    e_write(&dram, 0, 0, 0, text, sizeof text);
    const uint32_t share = TEXT_BYTES / cores.num_cores;
    for (unsigned core = 0; core < cores.num_cores; core++) {
        const struct work work = {.first = core * share, .length = share};
        e_write(&cores, core / chip.cols, core % chip.cols, WORK_ADDRESS, &work, sizeof work);
    }
    e_start_group(&cores);

    uint32_t counts[BINS] = {0};
    for (unsigned core = 0; core < cores.num_cores; core++)
        add_counts(&cores, core / chip.cols, core % chip.cols, counts);
    const int agrees = memcmp(counts, expected, sizeof counts) == 0;
    printf("%u cores counted %d bytes, and the host %s\n", cores.num_cores, TEXT_BYTES,
           agrees ? "agrees" : "disagrees");
    printf("'e' occurs %u times\n", (unsigned)counts['e']);

    e_close(&cores);
    e_free(&dram);
    e_finalize();
    return !agrees;
}
