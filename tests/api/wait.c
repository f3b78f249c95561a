/* Waits and tests: every comparison, signed and unsigned, masks, and waking on a remote write. */
#include "tests/api/element.h"

#define WATCHED 4

static TYPE cells[WATCHED];

static bool holds(TYPE a, int comparison, TYPE b)
{
    return (comparison == SHMEM_CMP_EQ && a == b) || (comparison == SHMEM_CMP_NE && a != b) ||
           (comparison == SHMEM_CMP_GT && a > b) || (comparison == SHMEM_CMP_GE && a >= b) ||
           (comparison == SHMEM_CMP_LT && a < b) || (comparison == SHMEM_CMP_LE && a <= b);
}

static unsigned as_bits(const size_t *indices, size_t count)
{
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++) {
        EXPECT(indices[i] < WATCHED && !(bits >> indices[i] & 1));
        bits |= 1U << indices[i];
    }
    return bits;
}

static void expect_any(size_t index, unsigned true_bits)
{
    EXPECT(true_bits ? index < WATCHED && (true_bits >> index & 1) : index == SIZE_MAX);
}

/* `values` is used whole if `vector`, and otherwise holds copies of one value. */
static void many(int comparison, TYPE *values, bool vector, unsigned included)
{
    int mask[WATCHED];
    unsigned true_bits = 0;
    for (int i = 0; i < WATCHED; i++) {
        mask[i] = included >> i & 1 ? 0 : i + 1;
        true_bits |= (unsigned)(!mask[i] && holds(cells[i], comparison, values[i])) << i;
    }
    const int *status = included == (1U << WATCHED) - 1 ? NULL : mask;
    size_t found[WATCHED];

#define MANY(verb, ...)                                                                            \
    (vector ? CALL(verb##_vector, cells, WATCHED, __VA_ARGS__, comparison, values)                 \
            : CALL(verb, cells, WATCHED, __VA_ARGS__, comparison, values[0]))

    EXPECT_EQ(MANY(test_all, status), true_bits == included);
    expect_any(MANY(test_any, status), true_bits);
    EXPECT_EQ(as_bits(found, MANY(test_some, found, status)), true_bits);
    if (true_bits == included)
        MANY(wait_until_all, status);
    if (true_bits || !included) {
        expect_any(MANY(wait_until_any, status), true_bits);
        EXPECT_EQ(as_bits(found, MANY(wait_until_some, found, status)), true_bits);
    }
}

static void any_is_fair(void)
{
    unsigned seen = 0;
    for (int call = 0; call < 100 && seen != (1U << WATCHED) - 1; call++)
        seen |= 1U << CALL(wait_until_any, cells, WATCHED, NULL, SHMEM_CMP_NE, 99);
    EXPECT_EQ(seen, (1U << WATCHED) - 1);
}

/* The PEs share the masks between them. */
static void compare(int comparison)
{
    const TYPE top = (TYPE)(UINT64_C(1) << (sizeof top * 8 - 1));
    TYPE others[WATCHED] = {1, 1, 0, (TYPE)-1}, same[WATCHED] = {1, 1, 1, 1};
    cells[0] = 0;
    cells[1] = 1;
    cells[2] = top;
    cells[3] = (TYPE)(top | 1);
    for (int i = 0; i < WATCHED; i++) {
        EXPECT_EQ(CALL(test, &cells[i], comparison, same[i]), holds(cells[i], comparison, same[i]));
        if (holds(cells[i], comparison, others[i]))
            CALL(wait_until, &cells[i], comparison, others[i]);
    }
    for (unsigned included = me; included < 1U << WATCHED; included += pes) {
        many(comparison, same, false, included);
        many(comparison, others, true, included);
    }
    any_is_fair();
}

static void announce(int index)
{
#if SETS & ATOMIC
    TYPED(atomic_set, )(&cells[index], value(me, index), right);
#else
    TYPED(p, )(&cells[index], value(me, index), right);
#endif
}

/* A token goes round the ring for each kind of wait, so that all but PE 0 have to block. */
static void wake(void)
{
    memset(cells, 0, sizeof cells);
    shmem_barrier_all();
    for (int lap = 0; lap < WATCHED; lap++) {
        if (me == 0)
            announce(lap);
        const int earlier[WATCHED] = {1, lap > 1, 0, 0};
        size_t found[WATCHED];
        if (lap == 1)
            EXPECT_EQ(CALL(wait_until_any, cells, WATCHED, earlier, SHMEM_CMP_NE, 0), 1);
        if (lap == 2)
            EXPECT_EQ(CALL(wait_until_some, cells, WATCHED, found, earlier, SHMEM_CMP_NE, 0), 1);
        if (lap == 3)
            CALL(wait_until_all, cells, WATCHED, NULL, SHMEM_CMP_NE, 0);
        if (lap > 0)
            EXPECT_SAME(cells[lap], value(left, lap));
#if SETS & OLD_INTEGER
        if (generic) {
            TYPED(wait, )(&cells[lap], 0);
            EXPECT_SAME(cells[lap], value(left, lap));
        }
#endif
        CALL(wait_until, &cells[lap], SHMEM_CMP_NE, 0);
        EXPECT_SAME(cells[lap], value(left, lap));
        if (me != 0)
            announce(lap);
    }
    shmem_barrier_all();
}

int main(void)
{
    const int comparisons[] = {SHMEM_CMP_EQ, SHMEM_CMP_NE, SHMEM_CMP_GT,
                               SHMEM_CMP_GE, SHMEM_CMP_LT, SHMEM_CMP_LE};
    start_job();
    for (int form = 0; form < 2; form++) {
        generic = form;
        for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++)
            compare(comparisons[i]);
        wake();
    }
    return finish_job();
}
