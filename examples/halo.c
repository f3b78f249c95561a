/*
 * Heat spreading over a square plate whose edges wrap around: a 2D halo exchange.
 *
 *     halo [SIZE [STEPS]]     SIZE x SIZE cells in all (256), for STEPS steps (100)
 *
 * Each PE owns a tile with a one-cell border, the halo. In each step it puts its four edges into
 * its neighbours' halos, tells them so, and waits for theirs: there is no barrier in the loop.
 * The plate starts as a wave, which each step only scales, so every cell's value is known.
 * Uses only OpenSHMEM 1.4. On the chip, which has no arguments and little memory, SIZE is 16.
 */
#include <math.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum side {
    NORTH,
    SOUTH,
    WEST,
    EAST,
    SIDES
};

struct tile {
    int top, left, height, width; /* within the plate */
    int neighbour[SIDES];
    int last_row, last_col; /* the south and east halos: the same places on every PE */
    ptrdiff_t pitch;
};

#ifdef __epiphany__
#define DEFAULT_SIZE 16
#else
#define DEFAULT_SIZE 256
#endif

static long arrived[SIDES]; /* how many edges have come from each side */
static long wrong, all_wrong;
static long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE], sync_words[SHMEM_REDUCE_SYNC_SIZE];

static const double TAU = 6.283185307179586;

/* Where part `index` of `parts` begins. */
static int share(int size, int index, int parts)
{
    return size / parts * index + size % parts * index / parts;
}

static struct tile tile_of(int pe, int rows, int cols, int size)
{
    const int row = pe / cols, col = pe % cols;
    struct tile tile = {.top = share(size, row, rows), .left = share(size, col, cols)};
    tile.height = share(size, row + 1, rows) - tile.top;
    tile.width = share(size, col + 1, cols) - tile.left;
    tile.neighbour[NORTH] = (row + rows - 1) % rows * cols + col;
    tile.neighbour[SOUTH] = (row + 1) % rows * cols + col;
    tile.neighbour[WEST] = row * cols + (col + cols - 1) % cols;
    tile.neighbour[EAST] = row * cols + (col + 1) % cols;
    tile.last_row = (size + rows - 1) / rows + 1;
    tile.last_col = (size + cols - 1) / cols + 1;
    tile.pitch = tile.last_col + 1;
    return tile;
}

static double wave(const struct tile *tile, int i, int j, int size)
{
    return cos(TAU * (tile->top + i - 1) / size + 1) * cos(TAU * (tile->left + j - 1) / size + 2);
}

/*
 * Steps alternate between two arrays. A neighbour cannot be more than one step ahead, since it
 * needs our edge, so it never writes the halo that we are still reading.
 */
static void exchange(const struct tile *tile, double *cells, long step)
{
    const ptrdiff_t pitch = tile->pitch;
    const int *to = tile->neighbour;
    double *first = cells + pitch + 1;

    shmem_double_put(cells + tile->last_row * pitch + 1, first, tile->width, to[NORTH]);
    shmem_double_put(cells + 1, first + (tile->height - 1) * pitch, tile->width, to[SOUTH]);
    shmem_double_iput(cells + pitch + tile->last_col, first, pitch, pitch, tile->height, to[WEST]);
    shmem_double_iput(cells + pitch, first + tile->width - 1, pitch, pitch, tile->height, to[EAST]);

    shmem_fence(); /* each edge lands before the news of it */
    for (int side = 0; side < SIDES; side++)
        shmem_long_atomic_inc(&arrived[side ^ 1],
                              to[side]); /* the opposite side, seen from there */
    for (int side = 0; side < SIDES; side++)
        shmem_long_wait_until(&arrived[side], SHMEM_CMP_GT, step);

    /* A tile smaller than the largest moves its far halos up to its edges. */
    for (int j = 1; j <= tile->width; j++)
        cells[(tile->height + 1) * pitch + j] = cells[tile->last_row * pitch + j];
    for (int i = 1; i <= tile->height; i++)
        cells[i * pitch + tile->width + 1] = cells[i * pitch + tile->last_col];
}

static void relax(const struct tile *tile, const double *restrict now, double *restrict next)
{
    const ptrdiff_t pitch = tile->pitch;
    for (int i = 1; i <= tile->height; i++) {
        for (ptrdiff_t at = i * pitch + 1; at <= i * pitch + tile->width; at++) {
            const double around = now[at - pitch] + now[at + pitch] + now[at - 1] + now[at + 1];
            next[at] = now[at] / 2 + around / 8;
        }
    }
}

static void give_up(const char *why)
{
    if (shmem_my_pe() == 0)
        fprintf(stderr, "halo: %s\n", why);
    shmem_finalize();
    exit(2);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++)
        sync_words[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes();
    const int size = argc > 1 ? atoi(argv[1]) : DEFAULT_SIZE,
              steps = argc > 2 ? atoi(argv[2]) : 100;

    int rows = 1;
    for (int divisor = 2; divisor * divisor <= pes; divisor++)
        if (pes % divisor == 0)
            rows = divisor;
    const int cols = pes / rows;
    if (size < cols || size > 1 << 20 || steps < 1)
        give_up("usage: halo [SIZE [STEPS]], with at least one cell for each PE");

    const struct tile tile = tile_of(me, rows, cols, size);
    const size_t count = (size_t)(tile.last_row + 1) * tile.pitch;
    double *plate = shmem_calloc(count, 2 * sizeof(double));
    if (!plate)
        give_up("the plate does not fit in the symmetric heap");
    shmem_barrier_all(); /* Open MPI's calloc clears the block only after its own barrier */
    double *cells[2] = {plate, plate + count};
    for (int i = 1; i <= tile.height; i++)
        for (int j = 1; j <= tile.width; j++)
            cells[0][i * tile.pitch + j] = wave(&tile, i, j, size);

    const double decay = (1 + cos(TAU / size)) / 2;
    double amplitude = 1;
    for (int step = 0; step < steps; step++) {
        exchange(&tile, cells[step % 2], step);
        relax(&tile, cells[step % 2], cells[(step + 1) % 2]);
        amplitude *= decay;
    }

    for (int i = 1; i <= tile.height; i++) {
        for (int j = 1; j <= tile.width; j++) {
            const double value = cells[steps % 2][i * tile.pitch + j];
            wrong += !(fabs(value - amplitude * wave(&tile, i, j, size)) < 1e-9);
        }
    }
    shmem_long_sum_to_all(&all_wrong, &wrong, 1, 0, 0, pes, work, sync_words);
    if (me == 0)
        printf("%d x %d cells on %d x %d PEs, %d steps: amplitude %.6f, %ld cells wrong\n", size,
               size, rows, cols, steps, amplitude, all_wrong);

    shmem_free(plate);
    shmem_finalize();
    return all_wrong != 0;
}
