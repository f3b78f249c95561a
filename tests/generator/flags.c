/* The ways to tell one PE that all that was sent to it is there, and the ways to hear of it. */
#include "tests/generator/generator.h"

void raise_flag(struct episode *episode, const struct channel *channel, long flag[2], int rank)
{
    const int pe = channel->pes[rank], order = draw(episode, 4);
    if (order == 0)
        shmem_ctx_quiet(channel->ctx);
    else if (order == 1)
        ON(channel, pe_quiet, &pe, 1);
    else
        shmem_ctx_fence(channel->ctx);
    switch (draw(episode, 6)) {
    case 0:
        ON(channel, long_p, &flag[1], 1, pe);
        break;
    case 1:
        ON(channel, long_atomic_set, &flag[1], 1, pe);
        break;
    case 2:
        ON(channel, long_atomic_inc, &flag[1], pe);
        break;
    case 3:
        EXPECT_EQ(ON(channel, long_atomic_swap, &flag[1], 1, pe), 0);
        break;
    case 4:
        ON(channel, long_atomic_compare_swap_nbi, take_local(episode, sizeof(long)), &flag[1], 0, 1,
           pe);
        break;
    default:
        __atomic_store_n((long *)shmem_ptr(&flag[1], episode->group.pes[rank]), 1,
                         __ATOMIC_RELEASE);
    }
}

static bool is_raised(long flag[2], int way)
{
    size_t found[2];
    switch (way) {
    case 0:
        return shmem_long_test(&flag[1], SHMEM_CMP_GT, 0);
    case 1:
        return !shmem_long_test(&flag[1], SHMEM_CMP_EQ, 0);
    case 2:
        return !shmem_long_test_all(flag, 2, NULL, SHMEM_CMP_LT, 1);
    case 3:
        return shmem_long_test_any(flag, 2, NULL, SHMEM_CMP_NE, 0) == 1;
    case 4:
        return shmem_long_test_some(flag, 2, found, NULL, SHMEM_CMP_LE, 0) == 1;
    case 5:
        return shmem_long_wait_until_any(flag, 2, NULL, SHMEM_CMP_EQ, 1) == 1;
    case 6:
        return shmem_long_wait_until_some(flag, 2, found, NULL, SHMEM_CMP_GE, 1) == 1;
    case 7:
        shmem_long_wait_until_all_vector(flag, 2, NULL, SHMEM_CMP_EQ, (long[]){0, 1});
        return true;
    default:
        shmem_long_wait_until(&flag[1], SHMEM_CMP_EQ, 1);
        return true;
    }
}

void await_flag(struct episode *episode, long flag[2])
{
    const int way = draw(episode, 10);
    while (!is_raised(flag, way))
        continue;
    EXPECT_EQ(flag[1], 1);
    flag[1] = 0;
}
