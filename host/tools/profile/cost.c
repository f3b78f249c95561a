#include "host/tools/profile/cost.h"

/*
 * In cycles, fitted on published measurements of a Parallella's E16:
 *   EX    adapteva/epiphany-examples, emesh_read_latency
 *   FB    fabigB/myParallella, realTime/latencyTest and noCPerformance/bandwidth
 *   EBSP  coduin/epiphany-bsp, docs/memory_details.rst, and benchmarks.txt at b62c7d0
 */
static const struct {
    double hop, store, load, stored_word;
    double dma_start, dma_written_item, dma_read_item;
    double link_byte;
    double dram_word[SIM_WAYS];
} cycles = {
    .hop = 1.44,         /* FB: a write takes 14.5 over 1 hop and 21.7 over 6 */
    .store = 13.06,      /* the same two, less their hops */
    .load = 18.12,       /* EX: 21 from a neighbour, less a hop each way */
    .stored_word = 4.54, /* EBSP: memcpy of 8 KB to a neighbour, 9299 */
    .dma_start = 300,    /* FB: 8 bytes and a reply, 443, less 111 of overhead and two writes */
    .dma_written_item = 2.57, /* the geometric mean of FB's 12 KB, 5414, and EBSP's 8 KB, 2404 */
    .dma_read_item = 9.21,    /* EBSP: 8 KB from a neighbour, 9749 */
    .link_byte = 0.135,       /* FB: 4 KB beside three other flows, 2647 */
    .dram_word = {[SIM_WAY_STORE] = 8.84,      /* EBSP: 2 KB, 4525 */
                  [SIM_WAY_LOAD] = 268,        /* 137197 */
                  [SIM_WAY_DMA_WRITE] = 19.0,  /* 5172 */
                  [SIM_WAY_DMA_READ] = 53.2}}; /* 13923 */

double host_cost_on_mesh(enum sim_way way, uint32_t hops, struct sim_volume volume)
{
    const double transfers = (double)volume.transfers, words = (double)volume.words;
    const double store = cycles.store + hops * cycles.hop;
    const double load = cycles.load + 2 * hops * cycles.hop;
    if (hops == 0)
        return 0;
    switch (way) {
    case SIM_WAY_STORE: /* posted: only the last one's journey adds to the time */
        return transfers * store + (words - transfers) * cycles.stored_word;
    case SIM_WAY_LOAD: /* the core stalls for each */
        return words * load;
    case SIM_WAY_DMA_WRITE:
        return transfers * (cycles.dma_start + store) + words * cycles.dma_written_item;
    case SIM_WAY_DMA_READ:
        return transfers * (cycles.dma_start + load) + words * cycles.dma_read_item;
    default: /* an atomic: TESTSET, a load, a store, and the release behind it */
        return transfers * (2 * load + store + cycles.stored_word);
    }
}

double host_cost_off_mesh(enum sim_way way, struct sim_volume volume)
{
    const bool dma = way == SIM_WAY_DMA_WRITE || way == SIM_WAY_DMA_READ;
    return (dma ? (double)volume.transfers * cycles.dma_start : 0) +
           (double)volume.words * cycles.dram_word[way];
}

double host_cost_of_link(uint64_t bytes)
{
    return (double)bytes * cycles.link_byte;
}

double host_cost_together(double slowest_core, uint64_t busiest_link_bytes)
{
    const double link = host_cost_of_link(busiest_link_bytes);
    return link > slowest_core ? link : slowest_core;
}
