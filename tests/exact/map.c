/* OpenSHMEM at the chip's addresses. The argument is the chip's side. */
#include "tests/api/job.h"

static int global;
static char ballast[6000];

static void addresses(int side)
{
    for (int pe = 0; pe < pes; pe++) {
        const uintptr_t id = (uintptr_t)(32 + pe / side) << 6 | (uintptr_t)(8 + pe % side);
        EXPECT_EQ((uintptr_t)shmem_ptr(&global, pe), id << 20 | (uintptr_t)&global);
        EXPECT_EQ((uintptr_t)shmem_ptr((void *)0x6000, pe), id << 20 | 0x6000);
    }
    EXPECT(!shmem_ptr((void *)0x8000, 0));
}

static void reaches(int *place)
{
    shmem_barrier_all();
    shmem_int_p(place, me, right);
    shmem_barrier_all();
    EXPECT_EQ(*place, left);
    EXPECT_EQ(*(int *)shmem_ptr(place, right), me);
    shmem_barrier_all();
}

static void heap(void)
{
    EXPECT(!shmem_malloc(32768 - sizeof ballast));
    char *const banks[] = {shmem_align(0x2000, 0x2000), shmem_align(0x2000, 0x1000)};
    EXPECT_EQ((uintptr_t)banks[0] % 0x8000, 0x4000);
    EXPECT_EQ((uintptr_t)banks[1] % 0x8000, 0x6000);
    EXPECT(!shmem_malloc(0x2000));
    shmem_free(banks[0]);
    shmem_free(banks[1]);
    int *const block = shmem_calloc(4096, sizeof *block);
    reaches(&block[4095]);
    shmem_free(block);
}

int main(int argc, char **argv)
{
    int provided, on_stack;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    find_own_place();
    EXPECT_EQ(provided, SHMEM_THREAD_SINGLE);
    EXPECT_EQ(sizeof(void *), 4);
    EXPECT_EQ((char)-1, 255);
    EXPECT_EQ(sizeof(struct {
                  int word;
                  double pair;
              }),
              16);
    shmem_getmem(ballast, ballast, sizeof ballast, me);

    EXPECT_EQ(argc, 2);
    addresses((int)strtol(argv[1], NULL, 10));
    reaches(&global);
    reaches(&on_stack);
    reaches((int *)0x6000);
    reaches((int *)0x100);
    heap();

    volatile int *const dram = (int *)0x8e000000;
    dram[me] = me + 100;
    shmem_barrier_all();
    EXPECT_EQ(dram[right], right + 100);
    shmem_finalize();
}
