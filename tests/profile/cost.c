/* The cost model against published measurements of a Parallella, in cycles; and the routing. */
#include "host/tools/profile/cost.h"
#include "host/tools/profile/route.h"
#include "tests/tap.h"

static const double FITTED = 1.01, LATENCY = 1.1, BULK = 1.4;
static const double FB_OVERHEAD = 111;

static void expect_within(double factor, double estimate, double measured)
{
    printf("# %.1f for a measured %.1f: %.3f\n", estimate, measured, estimate / measured);
    EXPECT(estimate <= measured * factor && measured <= estimate * factor);
}

static struct sim_volume dma(uint64_t bytes)
{
    return (struct sim_volume){1, bytes / 8, bytes};
}

static double copy(enum sim_way way, uint32_t hops, uint64_t bytes)
{
    return host_cost_on_mesh(way, hops, sim_volume_of_copy(bytes));
}

/* FB's test: a DMA write that shares its path with other flows, and a word in reply. */
static double write_and_reply(uint64_t bytes, unsigned other_flows)
{
    const double start = host_cost_on_mesh(SIM_WAY_DMA_WRITE, 1, dma(0));
    const double alone = host_cost_on_mesh(SIM_WAY_DMA_WRITE, 1, dma(bytes)) - start;
    return start + host_cost_together(alone, (1 + other_flows) * bytes) + copy(SIM_WAY_STORE, 1, 4);
}

NAMED_CASE(constants_fit_their_sources)
{
    expect_within(FITTED, copy(SIM_WAY_STORE, 1, 4), 14.5);
    expect_within(FITTED, copy(SIM_WAY_STORE, 6, 4), 21.7);
    expect_within(FITTED, copy(SIM_WAY_LOAD, 1, 4), 21);
    expect_within(FITTED, copy(SIM_WAY_STORE, 1, 8192), 9299);
    expect_within(FITTED, write_and_reply(8, 0), 443 - FB_OVERHEAD);
    expect_within(FITTED, write_and_reply(4096, 3), 2647 - FB_OVERHEAD);
    expect_within(FITTED, host_cost_on_mesh(SIM_WAY_DMA_READ, 1, dma(8192)), 9749);
    expect_within(FITTED, host_cost_off_mesh(SIM_WAY_DMA_WRITE, dma(2048)), 5172);
    expect_within(FITTED, host_cost_off_mesh(SIM_WAY_DMA_READ, dma(2048)), 13923);
    expect_within(FITTED, host_cost_off_mesh(SIM_WAY_STORE, sim_volume_of_copy(2048)), 4525);
    expect_within(FITTED, host_cost_off_mesh(SIM_WAY_LOAD, sim_volume_of_copy(2048)), 137197);
    /* These two disagree, and the model lies between them. */
    expect_within(BULK, write_and_reply(12288, 0), 5414 - FB_OVERHEAD);
    expect_within(BULK, host_cost_on_mesh(SIM_WAY_DMA_WRITE, 1, dma(8192)), 2404);
}

NAMED_CASE(other_latencies_are_predicted)
{
    static const double writes[] = {[2] = 15.9, 17.4, 19.1, 20.1};
    for (uint32_t hops = 2; hops <= 5; hops++)
        expect_within(LATENCY, copy(SIM_WAY_STORE, hops, 4), writes[hops]);
    for (uint32_t hops = 2; hops <= 6; hops++)
        expect_within(LATENCY, copy(SIM_WAY_LOAD, hops, 4), 18 + 3 * hops);
}

NAMED_CASE(other_bulk_transfers_are_predicted)
{
    expect_within(BULK, write_and_reply(512, 0), 657 - FB_OVERHEAD);
    expect_within(BULK, write_and_reply(2048, 0), 1199 - FB_OVERHEAD);
    expect_within(BULK, write_and_reply(4096, 0), 2066 - FB_OVERHEAD);
    expect_within(BULK, write_and_reply(8192, 0), 3794 - FB_OVERHEAD);
    expect_within(BULK, copy(SIM_WAY_LOAD, 1, 8192), 40531);
}

NAMED_CASE(other_contention_is_predicted)
{
    expect_within(BULK, write_and_reply(4096, 1), 2075 - FB_OVERHEAD);
    expect_within(BULK, write_and_reply(4096, 2), 2125 - FB_OVERHEAD);
    expect_within(BULK, write_and_reply(4096, 2), 2192 - FB_OVERHEAD);
    EXPECT(write_and_reply(4096, 2) > write_and_reply(4096, 1));
}

NAMED_CASE(own_memory_costs_nothing)
{
    for (enum sim_way way = 0; way < SIM_WAYS; way++)
        EXPECT_REAL_EQ(copy(way, 0, 4096), 0);
}

NAMED_CASE(packets_take_the_row_first)
{
    const uint32_t cols = 4, there[] = {1, 2, 3, 7, 11}, back[] = {10, 9, 8, 4, 0};
    uint32_t at = 0;
    for (size_t i = 0; i < sizeof there / sizeof *there; i++)
        EXPECT_EQ(at = host_link_to(cols, host_route_link(cols, at, 11)), there[i]);
    for (size_t i = 0; i < sizeof back / sizeof *back; i++)
        EXPECT_EQ(at = host_link_to(cols, host_route_link(cols, at, 0)), back[i]);
}
