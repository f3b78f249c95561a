/* Reductions and scans, apart and in place, against a serial fold over the members. */
#include "tests/api/element.h"
#include "tests/api/group.h"

#define COUNT 9

#define ON_TEAM(routine) EXPECT_EQ(CALL(routine, group.team, dest, source, COUNT), 0)
#define ON_SET(routine) TYPED(routine, )(dest, source, COUNT, ACTIVE_SET, work, sync_words)

static TYPE source[COUNT + 1];
static TYPE apart[COUNT + 1];
static TYPE *dest;

/* Sums and products stay small, so they are exact in every type and in any order. */
static TYPE operand(char operation, int pe, int index)
{
    TYPE small = (TYPE)((int)(pattern(pe, index) >> 61) - 3);
    if (operation == '*')
        small = (TYPE)((pe + index) % 4 == 0 ? 2 : (pe ^ index) & 2 ? -1 : 1);
#if SETS & COMPLEX
    small *= (pe + index) % 3 ? 1 : 1 + 1.0iF;
#endif
    return operation == '+' || operation == '*' ? small : value(pe, index);
}

static TYPE combine(char operation, TYPE a, TYPE b)
{
    switch (operation) {
#if !(SETS & COMPLEX)
    case '<':
        return b < a ? b : a;
    case '>':
        return b > a ? b : a;
#endif
#if SETS & (REDUCE_BITWISE | OLD_INTEGER)
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '*':
        return (TYPE)((uint64_t)a * (uint64_t)b);
#else
    case '*':
        return a * b;
#endif
    default:
        return a + b;
    }
}

static void prepare(char operation)
{
    for (int i = 0; i <= COUNT; i++) {
        apart[i] = 42;
        source[i] = i < COUNT ? operand(operation, me, i) : 42;
    }
    sync_group();
}

static void expect_fold(char operation, int ranks)
{
    for (int i = 0; i < COUNT; i++) {
        TYPE expected = ranks ? operand(operation, member(0), i) : 0;
        for (int rank = 1; rank < ranks; rank++)
            expected = combine(operation, expected, operand(operation, member(rank), i));
        EXPECT_SAME(dest[i], expected);
        if (dest != source)
            EXPECT_SAME(source[i], operand(operation, me, i));
    }
    EXPECT_SAME(dest[COUNT], 42);
}

#define REDUCE(operation, call, ranks) (prepare(operation), call, expect_fold(operation, ranks))

static void team_reductions(void)
{
    REDUCE('+', ON_TEAM(sum_reduce), group.size);
    REDUCE('*', ON_TEAM(prod_reduce), group.size);
    REDUCE('+', ON_TEAM(sum_inscan), group.rank + 1);
    REDUCE('+', ON_TEAM(sum_exscan), group.rank);
#if !(SETS & COMPLEX)
    REDUCE('<', ON_TEAM(min_reduce), group.size);
    REDUCE('>', ON_TEAM(max_reduce), group.size);
#endif
#if SETS & REDUCE_BITWISE
    REDUCE('&', ON_TEAM(and_reduce), group.size);
    REDUCE('|', ON_TEAM(or_reduce), group.size);
    REDUCE('^', ON_TEAM(xor_reduce), group.size);
#endif
}

static void active_set_reductions(void)
{
#if SETS & OLD_REDUCE
    static TYPE work[COUNT + SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    REDUCE('+', ON_SET(sum_to_all), group.size);
    REDUCE('*', ON_SET(prod_to_all), group.size);
#if !(SETS & COMPLEX)
    REDUCE('<', ON_SET(min_to_all), group.size);
    REDUCE('>', ON_SET(max_to_all), group.size);
#endif
#if SETS & OLD_INTEGER
    REDUCE('&', ON_SET(and_to_all), group.size);
    REDUCE('|', ON_SET(or_to_all), group.size);
    REDUCE('^', ON_SET(xor_to_all), group.size);
#endif
#endif
}

int main(void)
{
    start_job();
    for (int in_place = 0; in_place < 2; in_place++) {
        dest = in_place ? source : apart;
        on_teams(team_reductions);
        on_active_sets(active_set_reductions);
    }
    return finish_job();
}
