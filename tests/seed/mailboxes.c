/*
 * PEs pass tokens through shmem_ptr, and poll all their mailboxes in a loop of several functions
 * that makes no call of the library. What they print depends on where each loop was left.
 * With "counts" the loop has a counter, with "gives_up" it also tests that, and with "rotates" it
 * sends to one PE in each round.
 */
#include "tests/api/job.h"

enum {
    MESSAGES = 20,
    PHASES = 50, /* so that the loop repeats only after thousands of instructions */
};

static volatile long mailboxes[MOST_PES]; /* by sender; 0 if empty */
static volatile long *theirs[MOST_PES];
static long sent[MOST_PES];
static int received;
static volatile int phase;
static bool rotates;

static __attribute__((noinline)) void receive_from(int pe)
{
    if (!mailboxes[pe])
        return;
    printf("PE %d has message %ld from PE %d\n", me, mailboxes[pe], pe);
    mailboxes[pe] = 0;
    received++;
}

/* Returns whether more is to be sent. */
static __attribute__((noinline)) bool send_to(int pe)
{
    if (sent[pe] < MESSAGES && !theirs[pe][me])
        theirs[pe][me] = ++sent[pe];
    return sent[pe] < MESSAGES;
}

static __attribute__((noinline)) bool advance(void)
{
    bool has_more = false;
    for (int pe = 0; pe < pes; pe++) {
        receive_from(pe);
        has_more |= rotates && pe != phase ? sent[pe] < MESSAGES : send_to(pe);
    }
    if (rotates)
        phase = (phase + 1) % PHASES;
    return has_more || received < pes * MESSAGES;
}

int main(int argc, char **argv)
{
    const bool counts = argc > 1 && strstr(argv[1], "counts");
    const bool gives_up = argc > 1 && strstr(argv[1], "gives_up");
    rotates = argc > 1 && strstr(argv[1], "rotates");
    start_job();
    for (int pe = 0; pe < pes; pe++)
        theirs[pe] = shmem_ptr((const long *)mailboxes, pe);
    shmem_barrier_all();
    volatile uint64_t turns = 0;
    while (advance() && !(gives_up && turns > UINT64_MAX / 4))
        if (counts)
            turns++;
    return finish_job();
}
