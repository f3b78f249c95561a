/* SRAM at its local addresses, in each kind of code that a program may hand one to. */
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/exact/core.h"

struct record {
    int words[100];
};

int banked SECTION(".data_bank1") = 5;
static int seen_early;

__attribute__((constructor)) static void before_main(void)
{
    seen_early = banked;
}

/* The compiler must not learn the address, or it would fold the accesses away. */
static void *at(uintptr_t address)
{
    const volatile uintptr_t hidden = address;
    return (void *)hidden;
}

static void *global(const volatile void *address)
{
    return on_core(my_number(), address);
}

static void every_word(void)
{
    EXPECT_EQ(seen_early, 5);
    for (uintptr_t address = 0x24; address < 0x8000; address += 4) {
        volatile unsigned *const local = at(address);
        const unsigned before = *local;
        *local = ~address;
        EXPECT_EQ(*(volatile unsigned *)global(local), ~address);
        *local = before;
    }
    EXPECT_EQ(*(volatile unsigned *)0x2c, e_group_config.chiptype);
}

__attribute__((noinline)) static int increment(int *place)
{
    return ++*place;
}

/* One instruction meets every kind of memory, after every other kind. */
static void alternating(void)
{
    static int variable;
    int on_stack, *const private = malloc(sizeof *private);
    int *const places[] = {at(0x80),
                           at(0x4000),
                           global(at(0x4004)),
                           &variable,
                           &on_stack,
                           private,
                           (int *)0x8e000000 + my_number()};
    const int count = sizeof places / sizeof *places;
    for (int i = 0; i < count; i++)
        *places[i] = 0;
    for (int i = 0; i < count * count; i++) {
        increment(places[i / count]);
        increment(places[i % count]);
    }
    for (int i = 0; i < count; i++)
        EXPECT_EQ(*places[i], 2 * count);
    free(private);
}

__attribute__((noinline)) static int fetch(const volatile int *place)
{
    return *place;
}

/* Were each turn to take a signal, this would outlast the time limit. */
static void turning_often(void)
{
    static const int constant = 1;
    int *const local = at(0x4000), *const shared = (int *)0x8e001000 + my_number();
    const int *const places[] = {local,    on_core(my_number() + 1, local), local, shared, local,
                                 &constant};
    *local = *shared = 1;
    meet();
    int sum = 0;
    for (int i = 0; i < 12000000; i++)
        sum += fetch(places[i % 6]);
    EXPECT_EQ(sum, 12000000);
}

static void structs(void)
{
    struct record *const first = at(0xf00), *const second = at(0x5000), *const far = global(second);
    struct record own;
    for (int i = 0; i < 100; i++)
        first->words[i] = i;
    *second = *first;
    own = *far;
    *first = (struct record){{0}};
    EXPECT_EQ(first->words[99], 0);
    far[1] = *second;
    *first = second[1];
    EXPECT_EQ(own.words[99] + first->words[98], 197);
}

static int twice(int value)
{
    return 2 * value;
}

static void arithmetic(void)
{
    float *const vector = at(0x3000);
    long double *const wide = at(0x3800);
    int (**const function)(int) = at(0x3900);
    for (int i = 0; i < 256; i++)
        vector[i] = (float)i;
    for (int i = 0; i < 128; i++)
        vector[i] += vector[i + 128];
    EXPECT(vector[127] == 382);
    *wide = 1.5;
    EXPECT(*(long double *)at(0x3800) * 2 == 3);
    *function = twice;
    EXPECT_EQ((*(int (**)(int))at(0x3900))(21), 42);
    *(long long *)at(0x3a00) = 1LL << 40;
    EXPECT_EQ(__atomic_add_fetch((long long *)at(0x3a00), 1, __ATOMIC_SEQ_CST), (1LL << 40) + 1);
}

static int descending(const void *left, const void *right)
{
    return *(const int *)right - *(const int *)left;
}

static void library_at(uintptr_t address)
{
    char *const text = at(address), *end;
    int *const numbers = at(address + 0x40);
    EXPECT_EQ(snprintf(text, 32, "%d %s", 1234, "apples"), 11);
    EXPECT_EQ(strtol(text, &end, 10), 1234);
    EXPECT(end == text + 4 && strchr(text, 'p') == text + 6 && !strchr(text, 'z'));
    EXPECT(memmove(text + 1, text, strlen(text) + 1) == text + 1);
    EXPECT(strcmp(text, "11234 apples") == 0 && strspn(text, "12") == 3);
    for (int i = 0; i < 16; i++)
        numbers[i] = i;
    qsort(numbers, 16, sizeof *numbers, descending);
    EXPECT_EQ(numbers[0] - numbers[15], 15);
    EXPECT(frexp(*numbers + 1, numbers) == 0.5 && *numbers == 5);
}

static void library(void)
{
    library_at(0x80);
    library_at(0xff8);
    library_at(0x6000);
}

static void streams(void)
{
    char *const name = at(0x80), *const from = at(0x100), *const to = at(0x4000);
    const size_t bytes = 0x3000; /* so that stdio does not buffer them */
    snprintf(name, 32, "file%u", my_number());
    memset(from, 'a', bytes);
    FILE *const file = fopen(name, "w+");
    EXPECT(file && fwrite(from, 1, bytes, file) == bytes && fseek(file, 0, SEEK_SET) == 0);
    EXPECT_EQ(fread(to, 1, bytes, file), bytes);
    EXPECT_EQ(memcmp(from, to, bytes), 0);
    EXPECT_EQ(fclose(file) | remove(name), 0);
}

/* Past the size of its buffer, stdio hands the string itself to the kernel. */
static void long_strings(void)
{
    char *const text = at(0x3000), expected[32], found[32];
    const int length = 0x3000;
    memset(text, 'a', length);
    text[length] = '\0';
    FILE *const file = tmpfile();
    const int head = snprintf(expected, sizeof expected, "%p 1 2 3 ", text);
    EXPECT_EQ(fprintf(file, "%p %lld %g %Lg %.*s", text, 1LL, 2.0, 3.0L, length, text),
              head + length);
    EXPECT_EQ(fprintf(file, "%s%s", "", text), length);
    EXPECT_EQ(fflush(file), 0);
    EXPECT_EQ(dprintf(fileno(file), "%s", text), length);
    struct stat *const status = at(0x200);
    EXPECT(fstat(fileno(file), status) == 0 && status->st_size == head + 3 * length);
    rewind(file);
    EXPECT(fgets(found, head + 1, file) && strcmp(found, expected) == 0);
    int *const unread = at(0x400);
    EXPECT(ioctl(fileno(file), FIONREAD, unread) == 0 && *unread > length);
    EXPECT_EQ(fclose(file), 0);
}

static void vector(void)
{
    const unsigned branch = ((uintptr_t)twice - 0x10) >> 1 << 8 | 0xe8;
    *(volatile unsigned *)at(0xc) = 0x1d2; /* rti */
    *(volatile unsigned *)0x14 = 0x1d2;
    *(volatile unsigned *)at(0x10) = branch;
    EXPECT_EQ(*(volatile unsigned *)global(at(0x10)), branch);
}

static void count_interrupt(int unused)
{
    (void)unused;
    ++*(volatile int *)0x90;
}

static void interrupted(void)
{
    volatile int *const count = at(0x90);
    *count = 0;
    e_irq_attach(E_USER_INT, count_interrupt);
    e_irq_mask(E_USER_INT, E_FALSE);
    meet();
    e_irq_set(e_group_config.core_row, (e_group_config.core_col + 1) % e_group_config.group_cols,
              E_USER_INT);
    while (*count == 0)
        continue;
    EXPECT_EQ(*count, 1);
}

/* `sram own ADDRESS...` gives each to one instruction, and `sram library` to the C library. */
int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(every_word),    CASE(alternating),
                                             CASE(turning_often), CASE(structs),
                                             CASE(arithmetic),    CASE(library),
                                             CASE(streams),       CASE(long_strings),
                                             CASE(interrupted),   {0}};
    static const struct test_case warning[] = {CASE(vector), {0}};
    if (argc < 3)
        return run_cases(argc > 1 ? warning : cases, argv[1]);
    for (int i = 2; i < argc; i++) {
        void *const place = at(strtoul(argv[i], NULL, 0));
        printf("%d\n", strcmp(argv[1], "own") == 0 ? increment(place) : (int)strspn(place, "ab"));
    }
    return 0;
}
