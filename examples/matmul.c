/*
 * Multiplies two matrices on a square grid of PEs, with a team for each row and each column.
 * In round k, the PEs of column k broadcast their blocks of A along the rows, and those of row k
 * their blocks of B down the columns (SUMMA). PEs beyond the largest square stand by.
 * Teams need OpenSHMEM 1.5.
 */
#include <shmem.h>
#include <stdio.h>

enum {
    BLOCK = 8,
    CELLS = BLOCK * BLOCK
};

static int a[BLOCK][BLOCK], b[BLOCK][BLOCK], c[BLOCK][BLOCK];
static int a_seen[BLOCK][BLOCK], b_seen[BLOCK][BLOCK];
static int wrong, all_wrong;

static void multiply(shmem_team_t grid, int side)
{
    shmem_team_t row, column;
    shmem_team_split_2d(grid, side, NULL, 0, &row, NULL, 0, &column);
    const int top = shmem_team_my_pe(column) * BLOCK, left = shmem_team_my_pe(row) * BLOCK;

    for (int i = 0; i < BLOCK; i++) {
        for (int j = 0; j < BLOCK; j++) {
            a[i][j] = (top + i) + (left + j);
            b[i][j] = (top + i) - (left + j);
        }
    }

    for (int round = 0; round < side; round++) {
        shmem_team_sync(grid); /* nobody still reads the last round's blocks */
        shmem_int_broadcast(row, &a_seen[0][0], &a[0][0], CELLS, round);
        shmem_int_broadcast(column, &b_seen[0][0], &b[0][0], CELLS, round);
        for (int i = 0; i < BLOCK; i++)
            for (int k = 0; k < BLOCK; k++)
                for (int j = 0; j < BLOCK; j++)
                    c[i][j] += a_seen[i][k] * b_seen[k][j];
    }

    /* The sum over k of (i + k)(k - j), in closed form. */
    const int n = side * BLOCK, sum = n * (n - 1) / 2, squares = sum * (2 * n - 1) / 3;
    for (int i = top; i < top + BLOCK; i++)
        for (int j = left; j < left + BLOCK; j++)
            wrong += c[i - top][j - left] != squares + (i - j) * sum - n * i * j;

    shmem_team_destroy(row);
    shmem_team_destroy(column);
}

int main(void)
{
    shmem_init();
    int side = 1;
    while ((side + 1) * (side + 1) <= shmem_n_pes())
        side++;

    shmem_team_t grid;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, side * side, NULL, 0, &grid);
    if (grid != SHMEM_TEAM_INVALID) {
        multiply(grid, side);
        shmem_team_destroy(grid);
    }

    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &all_wrong, &wrong, 1);
    if (shmem_my_pe() == 0)
        printf("%d x %d matrices on %d x %d PEs: %d cells wrong\n", side * BLOCK, side * BLOCK,
               side, side, all_wrong);
    shmem_finalize();
    return all_wrong != 0;
}
