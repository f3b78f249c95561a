/* Wrong PEs, teams, contexts and locks, and calls at the wrong time. See handles.txt. */
#include "scenario.h"
#include "tests/threads.h"

static long inbox, lock;

static shmem_team_t first_two(void)
{
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 2, NULL, 0, &team);
    return team;
}

static shmem_ctx_t context_of(shmem_team_t team, long options)
{
    shmem_ctx_t ctx;
    shmem_team_create_ctx(team, options, &ctx); // made
    return ctx;
}

SCENARIO(query_before_init)
{
    shmem_my_pe(); // here
}

SCENARIO(put_before_init)
{
    shmem_long_p(&inbox, 1, 0); // here
}

SCENARIO(put_after_finalize)
{
    shmem_finalize(); // ended
    if (me == 0)
        shmem_long_p(&inbox, 1, 0); // here
    exit(0);
}

SCENARIO(finalize_twice)
{
    shmem_finalize(); // ended
}

SCENARIO(pe_too_large)
{
    shmem_long_p(&inbox, 1, me + 1); // here
}

SCENARIO(pe_negative)
{
    shmem_long_atomic_inc(&inbox, (me - 1) % pes); // here
}

SCENARIO(pe_outside_team)
{
    const shmem_team_t team = first_two();
    if (me == 0)
        shmem_ctx_long_g(context_of(team, 0), &inbox, 3); // here
}

SCENARIO_OF_PE_0(pe_of_empty_put)
{
    shmem_putmem(NULL, NULL, 0, 9); // here
}

SCENARIO_OF_PE_0(quiet_bad_pe)
{
    const int targets[] = {1, 2};
    shmem_pe_quiet(targets, 2); // here
}

SCENARIO_OF_PE_0(invalid_context)
{
    shmem_ctx_long_p(SHMEM_CTX_INVALID, &inbox, 1, 1); // here
}

SCENARIO_OF_PE_0(garbage_context)
{
    shmem_ctx_quiet((shmem_ctx_t)0x7777); // here
}

SCENARIO(destroyed_context)
{
    const shmem_ctx_t ctx = context_of(SHMEM_TEAM_WORLD, 0);
    shmem_ctx_destroy(ctx); // destroyed
    context_of(SHMEM_TEAM_WORLD, 0);
    if (me == 0)
        shmem_ctx_long_p(ctx, &inbox, 1, 1); // here
}

SCENARIO(context_destroyed_twice)
{
    const shmem_ctx_t ctx = context_of(SHMEM_TEAM_WORLD, 0);
    shmem_ctx_destroy(ctx); // destroyed
    if (me == 0)
        shmem_ctx_destroy(ctx); // here
}

SCENARIO(context_of_destroyed_team)
{
    const shmem_team_t team = first_two();
    const shmem_ctx_t ctx = context_of(team, 0);
    shmem_team_destroy(team); // destroyed
    if (me == 0)
        shmem_ctx_fence(ctx); // here
}

SCENARIO_OF_PE_0(destroy_default_context)
{
    shmem_ctx_destroy(SHMEM_CTX_DEFAULT); // here
}

static void *use_context(void *ctx)
{
    shmem_ctx_long_p(ctx, &inbox, 1, 1); // borrowed
    return NULL;
}

SCENARIO_OF_PE_0(private_context_shared)
{
    pthread_join(start_thread(use_context, context_of(SHMEM_TEAM_WORLD, SHMEM_CTX_PRIVATE)), NULL);
}

SCENARIO(private_context_outlives_team)
{
    const shmem_team_t team = first_two();
    if (me == 0)
        context_of(team, SHMEM_CTX_PRIVATE);
    shmem_team_destroy(team); // here
}

SCENARIO(invalid_team)
{
    shmem_team_sync(first_two()); // here
}

SCENARIO_OF_PE_0(garbage_team)
{
    shmem_team_my_pe((shmem_team_t)0x7777); // here
}

SCENARIO(destroyed_team)
{
    const shmem_team_t team = first_two();
    shmem_team_destroy(team); // destroyed
    first_two();
    if (me == 0)
        shmem_team_sync(team); // here
}

SCENARIO(team_after_restart)
{
    const shmem_team_t team = first_two();
    shmem_finalize(); // destroyed
    shmem_init();
    if (me == 0)
        shmem_team_n_pes(team); // here
}

SCENARIO_OF_PE_0(destroy_world)
{
    shmem_team_destroy(SHMEM_TEAM_WORLD); // here
}

SCENARIO_OF_PE_0(clear_free_lock)
{
    shmem_clear_lock(&lock); // here
}

SCENARIO(clear_others_lock)
{
    if (me == 1)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    if (me == 0)
        shmem_clear_lock(&lock); // here
}

SCENARIO_OF_PE_0(lock_on_stack)
{
    long mine = 0;
    shmem_set_lock(&mine); // here
}
