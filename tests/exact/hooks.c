/* Loads and stores as the hooks see them. The first argument names a case; the rest are faults. */
#include <stdarg.h>

#include "tests/exact/core.h"

struct __attribute__((packed)) packed {
    char tag;
    int word;
    long long wide;
};

struct pair {
    int first, second;
};

/* Of sizes that leave the next one at an odd address, unless it is aligned as on the chip. */
static char odd[5] = {1}, text[13] = {2}, blank[7], more[9];
static unsigned char packet[32] ALIGN(8) = {9, 1, 2, 3, 4};
static volatile int one = 1, four = 4;
static e_dma_desc_t descriptor;

/* Hides from the compiler what it knows about an address. */
static void *opaque(const void *address)
{
    const void *volatile hidden = address;
    return (void *)hidden;
}

static double first_of(int count, ...)
{
    va_list values;
    va_start(values, count);
    const double first = va_arg(values, double);
    va_end(values);
    return first;
}

static __attribute__((noinline)) double through_pointer(int padding, double value)
{
    return *(double *)opaque(&value) + padding;
}

static void what_the_chip_allows(void)
{
    struct packed *const packed = opaque(packet);
    EXPECT(packed->word == 0x04030201);
    packed->wide = 7;
    int word;
    memcpy(&word, packet + one, sizeof word);
    EXPECT(word == 0x04030201);
    *(struct pair *)opaque(packet + 20) = *(struct pair *)opaque(packet + four);
    EXPECT(*(int *)opaque(odd) + *(int *)opaque(text) == 3);
    EXPECT(*(int *)opaque(blank) + *(int *)opaque(more) == 0);
    EXPECT(*(int *)opaque("abcd") - *(int *)opaque("`bcde") == 1);
    EXPECT(first_of(1, 2.0) + through_pointer(1, 3.0) == 6);
}

static void atomics(void)
{
    long long *const wide = opaque((void *)0x6000), expected = 5;
    __atomic_store_n(wide, 2, __ATOMIC_RELEASE);
    EXPECT(__sync_fetch_and_add(wide, 3) == 2);
    __sync_synchronize();
    EXPECT(__atomic_compare_exchange_n(wide, &expected, 6, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    EXPECT(__sync_val_compare_and_swap(wide, 0, 1) == 6);
}

/* From -O2 these loops have a copy without hooks, unless their strides change: see loops.awk. */
static __attribute__((noinline)) int sum_by(const void *at, int stride, int laps)
{
    int sum = 0;
    for (int lap = 0; lap < laps; lap++)
        sum += *(const int *)((const char *)at + lap * stride);
    return sum;
}

static __attribute__((noinline)) int sum_faster(const char *at, int growth, int laps)
{
    int sum = 0;
    for (int lap = 0, stride = 4; lap < laps; lap++, at += stride, stride += growth)
        sum += *(const int *)at;
    return sum;
}

static void loops(void)
{
    static const int words[] = {1, 2, 4, 8, 16, 32, 64};
    memcpy(opaque((void *)0x6100), words, sizeof words);
    for (int laps = 0; laps < 7; laps++) {
        EXPECT(sum_by(opaque(memcpy(packet, words, sizeof words)), four, laps) == (1 << laps) - 1);
        EXPECT(sum_by(opaque((void *)0x6100), four, laps) == (1 << laps) - 1);
    }
    EXPECT(sum_faster(opaque(packet), four, four) == 1 + 2 + 8 + 64);
}

static void set_strides(unsigned inner, unsigned outer, unsigned rows)
{
    e_dma_set_desc(E_DMA_0, E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, NULL, inner, 4, 2, rows,
                   outer, 4, packet + 16, packet, &descriptor);
}

static void strides_that_the_esdk_keeps(void)
{
    set_strides(-4 & 0xffff, -4 & 0xffff, 2);
    set_strides(4, -4, 1);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(what_the_chip_allows),
                                             CASE(atomics),
                                             CASE(loops),
                                             CASE(strides_that_the_esdk_keeps),
                                             {0}};
    const char *const name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "load") == 0)
        return *(int *)(packet + one) != 0x04030201;
    if (strcmp(name, "stride") == 0)
        return sum_by(opaque(packet), four + one, four);
    if (strcmp(name, "growth") == 0)
        return sum_faster(opaque(packet), one, four);
    if (strcmp(name, "store") == 0)
        *(volatile short *)on_core(1, packet + one) = 1;
    else if (strcmp(name, "double") == 0)
        *(double *)(0x6000 + four) = 1;
    else if (strcmp(name, "inner") == 0)
        set_strides(-4, 4, 1);
    else if (strcmp(name, "outer") == 0)
        set_strides(4, -4, 2);
    else
        return run_cases(cases, NULL);
    return 0;
}
