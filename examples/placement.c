/*
 * One stencil, placed on the mesh in two ways. Compare their profiles:
 *
 *     oshrun -np 64 --profile grid ./placement grid
 *     oshrun -np 64 --profile scattered ./placement scattered
 *
 * A plate is cut into square tiles, one for each PE. In each step a tile gets an edge from each
 * tile beside it. `grid` lays the tiles out as the cores are, so every edge travels one hop.
 * `scattered` deals them out, as a load balancer that knows nothing of the mesh might. The bytes
 * and the result are the same. Uses only OpenSHMEM 1.4.
 */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDE = 16, /* cells along a tile's edge */
    STEPS = 20
};

enum side {
    NORTH,
    SOUTH,
    WEST,
    EAST,
    SIDES
};

static unsigned edges[SIDES][SIDE], halos[SIDES][SIDE], cells[2][SIDE][SIDE];
static long sum, total;
static long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE], sync_words[SHMEM_REDUCE_SYNC_SIZE];

static int common_divisor(int a, int b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Tile t lives on PE t * stride % pes. Any stride with no divisor in common gives each PE one. */
static int scattering_stride(int pes)
{
    int stride = pes * 2 / 5 + 1;
    while (common_divisor(stride, pes) != 1)
        stride++;
    return stride;
}

/* The plate has the mesh's default shape. -1 past its rim. */
static int tile_beside(int tile, enum side side, int tiles)
{
    int cols = 1;
    while (cols * cols < tiles)
        cols++;
    const int steps[SIDES] = {-cols, cols, -1, 1}, other = tile + steps[side];
    const int leaves_row = side >= WEST && other / cols != tile / cols;
    return other < 0 || other >= tiles || leaves_row ? -1 : other;
}

static void exchange(unsigned now[SIDE][SIDE], const int neighbours[SIDES])
{
    for (int i = 0; i < SIDE; i++) {
        edges[NORTH][i] = now[0][i];
        edges[SOUTH][i] = now[SIDE - 1][i];
        edges[WEST][i] = now[i][0];
        edges[EAST][i] = now[i][SIDE - 1];
    }
    shmem_barrier_all();
    for (int side = 0; side < SIDES; side++)
        if (neighbours[side] >= 0)
            shmem_uint_get(halos[side], edges[side ^ 1], SIDE, neighbours[side]);
    shmem_barrier_all();
}

static void relax(unsigned now[SIDE][SIDE], unsigned next[SIDE][SIDE])
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) {
            const unsigned north = i > 0 ? now[i - 1][j] : halos[NORTH][j];
            const unsigned south = i < SIDE - 1 ? now[i + 1][j] : halos[SOUTH][j];
            const unsigned west = j > 0 ? now[i][j - 1] : halos[WEST][i];
            const unsigned east = j < SIDE - 1 ? now[i][j + 1] : halos[EAST][i];
            next[i][j] = (north + south + west + east) / 4;
        }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++)
        sync_words[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes();
    const int scattered = argc > 1 && strcmp(argv[1], "scattered") == 0;
    if (argc > 1 && !scattered && strcmp(argv[1], "grid") != 0) {
        if (me == 0)
            fputs("usage: placement [grid|scattered]\n", stderr);
        shmem_finalize();
        return 2;
    }

    const int stride = scattered ? scattering_stride(pes) : 1;
    int tile = 0, neighbours[SIDES];
    while (tile * stride % pes != me)
        tile++;
    for (int side = 0; side < SIDES; side++) {
        const int other = tile_beside(tile, (enum side)side, pes);
        neighbours[side] = other < 0 ? -1 : other * stride % pes;
    }

    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            cells[0][i][j] = 100U * (unsigned)(tile % 7 + 1);
    for (int step = 0; step < STEPS; step++) {
        exchange(cells[step % 2], neighbours);
        relax(cells[step % 2], cells[(step + 1) % 2]);
    }

    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            sum += cells[STEPS % 2][i][j];
    shmem_long_sum_to_all(&total, &sum, 1, 0, 0, pes, work, sync_words);
    if (me == 0)
        printf("%d tiles, %d steps: the plate holds %ld units of heat\n", pes, STEPS, total);
    shmem_finalize();
    return 0;
}
