/* Each atomic's result and effect, on the right-hand neighbour, between two guard cells. */
#include "tests/api/element.h"

static TYPE cells[3];
static TYPE fetched;

#define CELL (&cells[1])
#define ATOMIC_CALL(verb, ...) CALL_CTX(atomic_##verb, , __VA_ARGS__, target(right))

/* The neighbour's cell is now `expected`; it is then given value(me, 0) for the next case. */
static void expect_cell(TYPE expected)
{
    shmem_ctx_quiet(ctx);
    EXPECT_SAME(ATOMIC_CALL(fetch, CELL), expected);
    ATOMIC_CALL(set, CELL, value(me, 0));
    shmem_ctx_quiet(ctx);
}

static void expect_fetched(TYPE expected)
{
    shmem_ctx_quiet(ctx);
    EXPECT_SAME(fetched, value(me, 0));
    fetched = 0;
    expect_cell(expected);
}

static void extended(TYPE old, TYPE operand)
{
    ATOMIC_CALL(set, CELL, operand);
    expect_cell(operand);
    EXPECT_SAME(ATOMIC_CALL(swap, CELL, operand), old);
    expect_cell(operand);
    ATOMIC_CALL(swap_nbi, &fetched, CELL, operand);
    expect_fetched(operand);
    ATOMIC_CALL(fetch_nbi, &fetched, CELL);
    expect_fetched(old);
}

#if SETS & ATOMIC
static void standard(TYPE old, TYPE operand)
{
    const TYPE sum = (TYPE)((uint64_t)old + (uint64_t)operand);
    const TYPE top_differs = (TYPE)((uint64_t)old ^ (UINT64_C(1) << (sizeof old * 8 - 1)));

    EXPECT_SAME(ATOMIC_CALL(compare_swap, CELL, old, operand), old);
    expect_cell(operand);
    EXPECT_SAME(ATOMIC_CALL(compare_swap, CELL, top_differs, operand), old);
    expect_cell(old);
    ATOMIC_CALL(compare_swap_nbi, &fetched, CELL, old, operand);
    expect_fetched(operand);
    ATOMIC_CALL(compare_swap_nbi, &fetched, CELL, old ^ 1, operand);
    expect_fetched(old);

    ATOMIC_CALL(inc, CELL);
    expect_cell(old + 1);
    fetched = ATOMIC_CALL(fetch_inc, CELL);
    expect_fetched(old + 1);
    ATOMIC_CALL(fetch_inc_nbi, &fetched, CELL);
    expect_fetched(old + 1);

    ATOMIC_CALL(add, CELL, operand);
    expect_cell(sum);
    fetched = ATOMIC_CALL(fetch_add, CELL, operand);
    expect_fetched(sum);
    ATOMIC_CALL(fetch_add_nbi, &fetched, CELL, operand);
    expect_fetched(sum);
}
#endif

#if SETS & ATOMIC_BITWISE
static void bitwise(TYPE old, TYPE operand)
{
    ATOMIC_CALL(and, CELL, operand);
    expect_cell(old & operand);
    fetched = ATOMIC_CALL(fetch_and, CELL, operand);
    expect_fetched(old & operand);
    ATOMIC_CALL(fetch_and_nbi, &fetched, CELL, operand);
    expect_fetched(old & operand);

    ATOMIC_CALL(or, CELL, operand);
    expect_cell(old | operand);
    fetched = ATOMIC_CALL(fetch_or, CELL, operand);
    expect_fetched(old | operand);
    ATOMIC_CALL(fetch_or_nbi, &fetched, CELL, operand);
    expect_fetched(old | operand);

    ATOMIC_CALL(xor, CELL, operand);
    expect_cell(old ^ operand);
    fetched = ATOMIC_CALL(fetch_xor, CELL, operand);
    expect_fetched(old ^ operand);
    ATOMIC_CALL(fetch_xor_nbi, &fetched, CELL, operand);
    expect_fetched(old ^ operand);
}
#endif

static void old_names(TYPE old, TYPE operand)
{
    EXPECT_SAME(CALL(fetch, CELL, right), old);
    CALL(set, CELL, operand, right);
    expect_cell(operand);
    fetched = CALL(swap, CELL, operand, right);
    expect_fetched(operand);
#if SETS & ATOMIC
    fetched = CALL(cswap, CELL, old, operand, right);
    expect_fetched(operand);
    fetched = CALL(finc, CELL, right);
    expect_fetched(old + 1);
    CALL(inc, CELL, right);
    expect_cell(old + 1);
    fetched = CALL(fadd, CELL, -7, right);
    expect_fetched(old - 7);
    CALL(add, CELL, 7, right);
    expect_cell(old + 7);
#endif
}

static void atomics(void)
{
    const TYPE old = value(me, 0), operand = value(me, 1);
    cells[0] = cells[1] = cells[2] = value(me, 2);
    shmem_barrier_all();
    expect_cell(value(right, 2));

    extended(old, operand);
#if SETS & ATOMIC
    standard(old, operand);
#endif
#if SETS & ATOMIC_BITWISE
    bitwise(old, operand);
#endif
    if (!with_ctx)
        old_names(old, operand);

    settle();
    EXPECT_SAME(cells[0], value(me, 2));
    EXPECT_SAME(cells[1], value(left, 0));
    EXPECT_SAME(cells[2], value(me, 2));
}

int main(void)
{
    start_job();
    in_each_form(atomics);
    return finish_job();
}
