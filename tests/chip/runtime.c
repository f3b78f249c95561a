/* The C library that a core gets, and arithmetic that a cross compiler has got wrong. */
#include <shmem.h>

#include "tests/expect.h"

int osh_init, chip_core; /* the library has such names inside */
static int constructed, handlers_run;
static volatile int three = 3;
static volatile float half = 0.5F;

__attribute__((constructor)) static void construct(void)
{
    constructed = 1;
}

static void last_handler(void)
{
    printf("%d handler ran before the last\n", handlers_run);
}

static void first_handler(void)
{
    handlers_run++;
}

__attribute__((noinline)) static int multiply_if(int a, int b, int c)
{
    return c ? a * b + c : a;
}

int main(void)
{
    EXPECT_EQ(constructed, 1);
    shmem_init();
    EXPECT_EQ(multiply_if(three, three, three), 12);
    EXPECT_REAL_EQ(half * half, 0.25);

    /* Private blocks of different sizes leave the symmetric heap symmetric. */
    char *text = calloc(20, 1 + (size_t)shmem_my_pe());
    EXPECT(text != NULL);
    int *block = shmem_malloc(sizeof *block);
    shmem_int_p(block, 7, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_barrier_all();
    EXPECT_EQ(snprintf(text, 17 + (size_t)three, "%d %.2f %lld", *block, half, -(1LL << 40)), 21);
    char *copy = strdup(text), *grown = realloc(text, 2000);
    EXPECT(copy != NULL && grown != NULL);
    EXPECT_STR_EQ(grown, "7 0.50 -10995116277");
    EXPECT_STR_EQ(copy, grown);
    free(copy);
    free(grown);

    if (shmem_my_pe() == 0) {
        atexit(last_handler);
        atexit(first_handler);
        return 0; /* while the others finalize */
    }
    shmem_finalize();
    return 0;
}
