/* A test that speaks TAP. Every PE judges its own part, and PE 0 alone prints the verdict. */
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>

static void report(const char *name, bool passed_here)
{
    static int failures;
    failures = !passed_here;
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &failures, &failures, 1);
    if (shmem_my_pe() == 0)
        printf("%s - %s\n", failures ? "not ok" : "ok", name);
}

int main(void)
{
    static int from_left = -1;
    shmem_init();
    const int me = shmem_my_pe();
    const int pes = shmem_n_pes();
    const int right = (me + 1) % pes;
    if (me == 0)
        puts("1..2");

    shmem_int_p(&from_left, me, right);
    shmem_barrier_all();
    report("a put reaches the right neighbour", from_left == (me + pes - 1) % pes);
    report("a get reads it back", shmem_int_g(&from_left, right) == me);

    shmem_finalize();
    return 0;
}
