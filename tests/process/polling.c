/*
 * polling WORK SECONDS   PEs poll memory in their own code, or only compute, for about that long.
 * PE 0 prints whether the daemon shortened their time slices meanwhile.
 *
 *   ring       a token goes round by puts and plain loads
 *   mailboxes  all to all through shmem_ptr
 *   far        the same, with the flags far behind the address that shmem_ptr is given
 *   sleepers   mailboxes, with sleeps of every kind that a signal would cut short
 *   compute    nobody writes to another PE, although shmem_ptr was called
 */
#include <dirent.h>
#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

#include "tests/api/job.h"
#include "tests/clock.h"

enum {
    NAP_US = 200,
    DAEMONS_OWN_THREADS = 4, /* the loop, two writers, and the one that decides */
    ENOUGH_ROUNDS = 12,
    LAST = 1 << 30,
};

static long token;
static struct post {
    long boxes[MOST_PES], running_total;
    char letters[300 << 10];
    long far_boxes[MOST_PES];
} post;

static bool daemon_has_wakers(void)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)getppid());
    DIR *const threads = opendir(path);
    int count = 0;
    for (const struct dirent *entry; threads && (entry = readdir(threads));)
        count += entry->d_name[0] != '.';
    if (threads)
        closedir(threads);
    return count > DAEMONS_OWN_THREADS;
}

/* Each of these returns the round's number as PE 0 gave it, which may be LAST. */
static long pass_token(long round)
{
    const volatile long *const own = &token;
    if (me == 0)
        shmem_long_p(&token, round, 1);
    while (*own < round)
        continue;
    const long found = *own;
    if (me != 0)
        shmem_long_p(&token, found, right);
    return found;
}

static volatile long *boxes_of(int pe, bool are_far)
{
    struct post *const theirs = shmem_ptr(&post, pe);
    return are_far ? theirs->far_boxes : theirs->boxes;
}

static long exchange_mail(long round, bool are_far)
{
    const volatile long *const own = boxes_of(me, are_far);
    for (int pe = 0; pe < pes; pe++)
        boxes_of(pe, are_far)[me] = round;
    for (int pe = 0; pe < pes && round != LAST; pe++)
        while (own[pe] < round && own[0] != LAST)
            *(volatile long *)&post.running_total += !are_far;
    return own[0];
}

static void sleep_in_full(long round)
{
    const long long start = nanoseconds(CLOCK_MONOTONIC);
    const int result = round % 3 == 0   ? nanosleep(&(struct timespec){0, NAP_US * 1000L}, NULL)
                       : round % 3 == 1 ? poll(NULL, 0, 1)
                                        : select(0, NULL, NULL, NULL, &(struct timeval){0, NAP_US});
    EXPECT_EQ(result, 0);
    EXPECT_LE(NAP_US * 1000, nanoseconds(CLOCK_MONOTONIC) - start);
}

int main(int argc, char **argv)
{
    start_job();
    if (argc != 3 || pes < 2 || !shmem_ptr(&post, right))
        return 2;
    const bool computes = strcmp(argv[1], "compute") == 0, are_far = strcmp(argv[1], "far") == 0;
    const long long end = nanoseconds(CLOCK_MONOTONIC) + (long long)(1e9 * strtod(argv[2], NULL));
    int shortened_rounds = 0;
    for (long round = 1, found = 0; found != LAST; round++) {
        if (me == 0)
            shortened_rounds += daemon_has_wakers();
        if ((me == 0 || computes) &&
            (shortened_rounds >= ENOUGH_ROUNDS || nanoseconds(CLOCK_MONOTONIC) > end))
            round = LAST;
        if (strcmp(argv[1], "sleepers") == 0)
            sleep_in_full(round + me);
        found = computes                       ? round
                : strcmp(argv[1], "ring") == 0 ? pass_token(round)
                                               : exchange_mail(round, are_far);
    }
    if (me == 0)
        puts(shortened_rounds > 0 ? "shortened" : "left alone");
    return finish_job();
}
