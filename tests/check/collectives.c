/* Wrong collectives, and ones that disagree. See collectives.txt. */
#include "scenario.h"
#include "tests/threads.h"

static long dest[64], source[64], other[64], psync[SHMEM_SYNC_SIZE];

static long *block(size_t elements)
{
    return shmem_calloc(elements, sizeof(long)); // made
}

SCENARIO(differing_routines)
{
    if (me == 2)
        shmem_barrier_all(); // odd
    else
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, 4); // here
}

SCENARIO(differing_operations)
{
    if (me == 1)
        shmem_long_max_reduce(SHMEM_TEAM_WORLD, dest, source, 4); // odd
    else
        shmem_long_min_reduce(SHMEM_TEAM_WORLD, dest, source, 4); // here
}

SCENARIO(differing_types)
{
    if (me == 1)
        shmem_double_sum_reduce(SHMEM_TEAM_WORLD, opaque(dest), opaque(source), 4); // odd
    else
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, 4); // here
}

SCENARIO(differing_counts)
{
    shmem_long_fcollect(SHMEM_TEAM_WORLD, dest, source, me == 3 ? 0 : 2); // here
}

SCENARIO(differing_roots)
{
    shmem_broadcast64(dest, source, 1, me, 0, 0, pes, psync); // here
}

SCENARIO(differing_strides)
{
    shmem_long_alltoalls(SHMEM_TEAM_WORLD, dest, source, 1 + me, 1, 1); // here
}

SCENARIO(differing_dests)
{
    long *row = block(8);
    shmemx_set_name(row, "row");
    shmem_long_broadcast(SHMEM_TEAM_WORLD, me ? row + 1 : dest, source, 1, 0); // here
}

SCENARIO(differing_collect_sources)
{
    shmem_long_collect(SHMEM_TEAM_WORLD, dest, me ? other : source, 1 + (size_t)me); // here
}

SCENARIO(differing_sizes)
{
    shmem_malloc(8000 * (1 + (size_t)me)); // here
}

SCENARIO(differing_alignments)
{
    shmem_align(me ? 64 : 128, 8); // here
}

SCENARIO(differing_frees)
{
    long *first = shmem_malloc(8);   // first
    long *second = shmem_malloc(8);  // second
    shmem_free(me ? second : first); // here
}

SCENARIO(differing_reallocations)
{
    shmem_realloc(block(1), me ? 32 : 16); // here
}

SCENARIO(differing_splits)
{
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, me % 2, 2, pes / 2, NULL, 0, &team); // here
}

SCENARIO(differing_grids)
{
    shmem_team_t row, column;
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 1 + me, NULL, 0, &row, NULL, 0, &column); // here
}

SCENARIO(differing_within_team)
{
    shmem_team_t odd;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 2, pes / 2, NULL, 0, &odd);
    if (me % 2)
        shmem_long_sum_inscan(odd, dest, source, me == 3 ? 5 : 4); // here
}

SCENARIO_OF_PE_0(root_outside_team)
{
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, source, 1, pes); // here
}

SCENARIO(root_outside_active_set)
{
    if (me == 2)
        shmem_broadcast64(dest, source, 1, 2, 2, 0, 2, psync); // here
}

SCENARIO_OF_PE_0(active_set_too_large)
{
    shmem_barrier(0, 1, pes, psync); // here
}

SCENARIO_OF_PE_0(active_set_empty)
{
    shmem_barrier(0, 0, 0, psync); // here
}

SCENARIO_OF_PE_0(active_set_bad_stride)
{
    shmem_barrier(0, -1, 2, psync); // here
}

SCENARIO(outside_active_set)
{
    shmem_barrier(0, 0, pes - 1, psync); // here
}

SCENARIO_OF_PE_0(psync_on_stack)
{
    long mine[SHMEM_SYNC_SIZE] = {0};
    shmem_barrier(0, 0, pes, mine); // here
}

SCENARIO_OF_PE_0(psync_null)
{
    shmem_barrier(0, 0, pes, opaque(NULL)); // here
}

SCENARIO_OF_PE_0(work_array_on_stack)
{
    long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE] = {0};
    shmem_long_sum_to_all(dest, source, 1, 0, 0, pes, work, psync); // here
}

SCENARIO_OF_PE_0(reduce_from_stack)
{
    const long mine = me;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, &mine, 1); // here
}

SCENARIO_OF_PE_0(reduce_overlap)
{
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest + 1, dest, 2); // here
}

SCENARIO_OF_PE_0(alltoall_in_place)
{
    shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, dest, 2); // here
}

SCENARIO(fcollect_dest_too_small)
{
    long *all = block(3);
    if (me == 0)
        shmem_long_fcollect(SHMEM_TEAM_WORLD, all, source, 2); // here
}

SCENARIO(alltoalls_source_too_small)
{
    long *mine = block(6);
    if (me == 0)
        shmem_long_alltoalls(SHMEM_TEAM_WORLD, dest, mine, 1, 2, 2); // here
}

SCENARIO(collect_dest_too_small)
{
    shmem_long_collect(SHMEM_TEAM_WORLD, block(2), source, 1 + (size_t)me); // here
}

static void *synchronize(void *unused)
{
    shmem_barrier_all(); // here
    return unused;
}

SCENARIO(two_threads_in_one_team)
{
    static long never;
    if (me == 0) {
        start_thread(synchronize, NULL);
        synchronize(NULL);
    }
    shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
}
