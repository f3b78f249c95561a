/* Transfers that run past a variable, and those that only seem to; see variables.test. */
#include "scenario.h"

long halo[8], after[8], plenty[8192];
static int counters[2] __attribute__((aligned(8)));
static int narrow __attribute__((aligned(8)));
static char large[40001];
static const long primes[4] = {2, 3, 5, 7};

/* True on the PE that is to go wrong, after a valid transfer has opened the fast paths. */
static bool is_culprit(void)
{
    shmem_long_p(&plenty[me], 0, me);
    return me == 0;
}

SCENARIO(put_past_global)
{
    if (is_culprit())
        shmem_long_put(&halo[1], plenty, 8, 1); // here
}

SCENARIO(bytes_for_elements)
{
    if (is_culprit())
        shmem_long_put(halo, plenty, sizeof halo, 1); // here
}

SCENARIO(get_into_short_static)
{
    static long inbox[2];
    if (is_culprit())
        shmem_long_get(inbox, plenty, 3, 1); // here
}

SCENARIO(word_onto_int)
{
    if (is_culprit())
        shmem_long_p(opaque(&narrow), 1, 1); // here
}

SCENARIO(word_into_int)
{
    if (is_culprit())
        shmem_get64(&narrow, plenty, 1, 1); // here
}

SCENARIO(atomic_onto_int)
{
    if (is_culprit())
        shmem_long_atomic_inc(opaque(&narrow), 1); // here
}

SCENARIO(one_byte_past_large)
{
    if (is_culprit())
        shmem_putmem(large + 3, plenty, sizeof large - 2, 1); // here
}

SCENARIO(far_past_large)
{
    if (is_culprit())
        shmem_getmem(plenty, large + 20000, 20002, 1); // here
}

SCENARIO(stride_past_global)
{
    if (is_culprit())
        shmem_long_iput(halo, plenty, 2, 1, 5, 1); // here
}

SCENARIO(get_past_constant)
{
    if (is_culprit())
        shmem_long_get(plenty, primes, 5, 1); // here
}

SCENARIO(collect_past_global)
{
    shmem_long_fcollect(SHMEM_TEAM_WORLD, halo, plenty, 5); // here
}

SCENARIO(legal_to_the_last_byte)
{
    static char from[sizeof large];
    for (size_t start = 0; start < sizeof large; start += start < 9 ? 1 : 997) {
        shmem_putmem(large + start, from + start, sizeof large - start, me);
        shmem_getmem(from + start, large + start, sizeof large - start, me);
    }
    shmem_long_put(halo, after, 8, me);
    shmem_put64(counters, &halo[7], 1, me);
}

/* The symbol table has a short name for the start of each, and no long one for the first. */
__asm__(".pushsection .data\n"
        ".balign 8\n"
        ".globl label, whole\n"
        "label:\n"
        ".type first, %object; .size first, 8; first: .zero 8\n"
        ".type second, %object; .size second, 8; second: .zero 8\n"
        ".type whole, %object; .size whole, 24; whole:\n"
        ".type part, %object; .size part, 8; part: .zero 8\n"
        ".type middle, %object; .size middle, 8; middle: .zero 16\n"
        ".popsection");
extern long label[], whole[];

SCENARIO(legal_through_label_or_alias)
{
    shmem_long_put(label, plenty, 2, me);
    shmem_long_put(whole, plenty, 3, me);
    shmem_long_put(whole + 1, plenty, 2, me);
}

#define ENTRY __attribute__((section("entries"), used)) static long
ENTRY entry_a = 1;
ENTRY entry_b = 2;
ENTRY entry_c = 3;
extern long entries[] __asm__("__start_entries");

SCENARIO(legal_through_section)
{
    shmem_long_get(plenty, entries + 1, 2, me);
    shmem_long_get(plenty + 2, entries, 1, me);
    EXPECT_EQ(plenty[0] + plenty[1] + plenty[2], 6);
}
