/*
 * Counts the primes below 100,000, with work handed out by an atomic counter: a PE that is quick
 * takes more. A lock guards the totals on PE 0. Uses only OpenSHMEM 1.4.
 */
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    LIMIT = 100000,
    BATCH = 500,
    KNOWN_COUNT = 9592,
    KNOWN_LARGEST = 99991
};

static int next_batch;
static long lock;
static struct totals {
    int count, largest;
} totals;

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

int main(void)
{
    shmem_init();

    struct totals mine = {0, 0}, all;
    for (int first; (first = shmem_int_atomic_fetch_add(&next_batch, BATCH, 0)) < LIMIT;) {
        for (int number = first; number < first + BATCH; number++) {
            if (is_prime(number)) {
                mine.count++;
                mine.largest = number;
            }
        }
    }

    shmem_set_lock(&lock);
    shmem_getmem(&all, &totals, sizeof all, 0);
    all.count += mine.count;
    if (mine.largest > all.largest)
        all.largest = mine.largest;
    shmem_putmem(&totals, &all, sizeof all, 0);
    shmem_clear_lock(&lock); /* completes the put */
    shmem_barrier_all();

    bool right = true;
    if (shmem_my_pe() == 0) {
        printf("%d primes below %d; the largest is %d\n", totals.count, LIMIT, totals.largest);
        right = totals.count == KNOWN_COUNT && totals.largest == KNOWN_LARGEST;
    }
    shmem_finalize();
    return !right;
}
