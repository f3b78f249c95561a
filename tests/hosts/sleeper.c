/* A host that takes it that its cores keep up with it. The argument names the case. */
#include <e-hal.h>
#include <e-loader.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>

#include "tests/hosts/runner.h"
#include "tests/named_cases.h"
#include "tests/threads.h"

enum {
    CORES = 16,
    SLEEP_MS = 2 * WORK_MS
};

static e_epiphany_t chip;
static e_mem_t dram;

static void tell(unsigned core, unsigned address, unsigned word)
{
    EXPECT_EQ(e_write(&chip, core / 4, core % 4, address, &word, sizeof word), sizeof word);
}

/* Not by e_read, which would itself wait for the cores. */
static unsigned result_of(unsigned core)
{
    return *(volatile unsigned *)((char *)chip.core[core / 4][core % 4].mems.base + RESULT_AT);
}

static void start(enum game game)
{
    EXPECT_EQ(e_load_group("runner.elf", &chip, 0, 0, 4, 4, E_FALSE), E_OK);
    for (unsigned core = 0; core < CORES; core++)
        tell(core, GAME_AT, game);
    EXPECT_EQ(e_start_group(&chip), E_OK);
}

static void expect_done(void)
{
    for (unsigned core = 0; core < CORES; core++)
        EXPECT_EQ(result_of(core), 1);
}

static void play(enum game game)
{
    start(game);
    EXPECT_EQ(usleep(SLEEP_MS * 1000), 0);
    expect_done();
}

NAMED_CASE(sleeps)
{
    const struct timespec time = {.tv_nsec = SLEEP_MS * 1000000L};
    struct timeval limit = {.tv_usec = SLEEP_MS * 1000L};
    start(WORK);
    EXPECT_EQ(nanosleep(&time, NULL), 0);
    expect_done();
    start(WORK);
    EXPECT_EQ(clock_nanosleep(CLOCK_MONOTONIC, 0, &time, NULL), 0);
    expect_done();
    start(WORK);
    EXPECT_EQ(select(0, NULL, NULL, NULL, &limit), 0);
    EXPECT_EQ(limit.tv_usec, 0);
    expect_done();
    start(WORK);
    EXPECT_EQ(poll(NULL, 0, SLEEP_MS), 0);
    expect_done();
}

NAMED_CASE(echo)
{
    start(ECHO);
    for (unsigned question = 1; question <= 2 * CORES; question++) {
        const unsigned core = question % CORES;
        unsigned answer = 0;
        tell(core, FLAG_AT, question);
        e_read(&chip, core / 4, core % 4, RESULT_AT, &answer, sizeof answer);
        EXPECT_EQ(answer, question);
    }
}

static void release_by_pointer(enum game game)
{
    start(game);
    usleep(1000);
    *(volatile unsigned *)dram.base = 1;
    usleep(SLEEP_MS * 1000);
    expect_done();
}

NAMED_CASE(together)
{
    release_by_pointer(CHECK_IN);
}

NAMED_CASE(stacks)
{
    release_by_pointer(CHECK_IN_ON_STACK);
}

NAMED_CASE(endless)
{
    start(ENDLESS);
    e_halt(&chip, 1, 1);
    const unsigned halted = result_of(5), running = result_of(6);
    usleep(SLEEP_MS * 1000);
    EXPECT_EQ(result_of(5), halted);
    EXPECT(result_of(6) != running);
    start(STAND_STILL);
    unsigned word = 0;
    for (int polls = 0; polls < 200; polls++)
        e_read(&chip, 0, 0, FLAG_AT, &word, sizeof word);
    EXPECT_EQ(sleep(1), 0);
    expect_done();
}

NAMED_CASE(libc)
{
    struct timespec left = {.tv_nsec = -1};
    EXPECT_EQ(nanosleep(&left, NULL), -1);
    EXPECT_EQ(errno, EINVAL);
    signal(SIGALRM, do_nothing);
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_usec = 10000}, {.tv_usec = 10000}}, NULL);
    EXPECT_EQ(nanosleep(&(struct timespec){.tv_sec = 1000}, &left), -1);
    EXPECT_EQ(errno, EINTR);
    EXPECT(left.tv_sec > 900);
    EXPECT(sleep(1000) > 900);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    const pthread_t thread = start_thread(sleep_for_ever, NULL);
    pthread_cancel(thread);
    EXPECT_EQ(pthread_join(thread, NULL), 0);
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 2);
    EXPECT_EQ(e_init(NULL), E_OK);
    EXPECT_EQ(e_open(&chip, 0, 0, 4, 4), E_OK);
    EXPECT_EQ(e_alloc(&dram, 0, sizeof(unsigned)), E_OK);
    static const char *const games[] = {"barriers", "ring", "work", "pause", "ask", "count"};
    for (enum game game = BARRIERS; game <= COUNT; game++)
        if (strcmp(argv[1], games[game]) == 0) {
            play(game);
            return 0;
        }
    EXPECT(find_case(argv[1]));
    find_case(argv[1])->run();
    return 0;
}
