#include "sim/tools/schedule/run_token.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/pe/report.h"
#include "sim/segment/eventcount.h"
#include "sim/sync/wait.h"
#include "sim/sync/wait_record.h"

enum {
    IDLE_LOOK_US = 2000, /* for each PE: how often a blocked one looks while nobody runs */
    RELAY_YIELDS = 64,
    RELAY_NAP_US = 100,
};

struct sim_scheduler *sim_scheduler;

/* Copies of standard output and error, which the program may close or redirect. */
static int pipes[2] = {-1, -1};

void sim_token_open(void)
{
    sim_scheduler = sim_segment_map_area(&sim_self.segment, SIM_AREA_SCHEDULE);
    if (!sim_scheduler)
        sim_fail(SIM_EXIT_FAILURE, "cannot map the schedule: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        struct stat file;
        if (fstat(STDOUT_FILENO + i, &file) == 0 && S_ISFIFO(file.st_mode))
            pipes[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
}

/* Only unscheduled PEs and the daemon ever contend for it. */
static void lock(void)
{
    while (!sim_replace(&sim_scheduler->lock, 0, 1))
        sched_yield();
}

static void unlock(void)
{
    sim_store(&sim_scheduler->lock, 0);
}

static struct sim_scheduler_slot *own_slot(void)
{
    return &sim_scheduler->slots[sim_self.pe];
}

bool sim_token_is_abandoned(void)
{
    return sim_load(&sim_scheduler->abandoned);
}

bool sim_token_is_mine(void)
{
    return __atomic_load_n(&sim_scheduler->holder, __ATOMIC_SEQ_CST) == (uint32_t)sim_self.pe;
}

void sim_token_abandon(void)
{
    if (sim_replace(&sim_scheduler->abandoned, 0, 1))
        for (int pe = 0; pe < sim_self.pes; pe++)
            sim_eventcount_wake_all(&sim_core_of(pe)->run_token);
}

bool sim_token_output_is_relayed(void)
{
    for (int i = 0; i < 2; i++) {
        int unread = 0;
        if (pipes[i] >= 0 && ioctl(pipes[i], FIONREAD, &unread) == 0 && unread > 0)
            return false;
    }
    return true;
}

/* The daemon reads pipes in any order, so only one may hold anything at a time. */
static void await_relay(void)
{
    const int saved = errno;
    for (unsigned tries = 0; !sim_token_output_is_relayed(); tries++) {
        struct pollfd closed[2] = {{.fd = pipes[0]}, {.fd = pipes[1]}};
        if (tries < RELAY_YIELDS)
            sched_yield();
        else if (ppoll(closed, 2, &(struct timespec){0, RELAY_NAP_US * 1000L}, NULL) > 0)
            break;
    }
    errno = saved;
}

static bool take_if_free(void)
{
    if (sim_load(&sim_scheduler->holder) != SIM_SCHEDULER_NOBODY)
        return false;
    lock();
    const bool taken =
        sim_replace(&sim_scheduler->holder, SIM_SCHEDULER_NOBODY, (uint32_t)sim_self.pe);
    unlock();
    return taken;
}

/* A blocked PE that wakes also takes the token if it is free, to test its condition again. */
static void await_token(bool blocked)
{
    struct sim_eventcount *const eventcount = &sim_self.core->run_token;
    for (;;) {
        const uint32_t epoch = sim_eventcount_prepare_wait(eventcount);
        if (sim_token_is_mine() || sim_token_is_abandoned())
            break;
        sim_futex_wait(&eventcount->epoch, epoch,
                       blocked ? IDLE_LOOK_US * (uint32_t)sim_self.pes : 0);
        if (blocked && take_if_free())
            break;
    }
    sim_store(&eventcount->has_waiters, 0);
}

static void become_ready(void)
{
    lock();
    own_slot()->state = SIM_SLOT_READY;
    own_slot()->yielded_at = 0;
    unlock();
}

/* With the lock held, which it releases. */
static void pass_on(void)
{
    const struct sim_workgroup *const group = &sim_self.assignment->workgroup;
    if (sim_scheduler_choose(sim_scheduler, &sim_self.segment, group) != (uint32_t)sim_self.pe) {
        unlock();
        await_relay();
        lock();
        sim_scheduler_hand_to(sim_scheduler, &sim_self.segment, group,
                              sim_scheduler_choose(sim_scheduler, &sim_self.segment, group));
    }
    unlock();
}

void sim_token_take(void)
{
    if (sim_token_is_mine())
        return;
    become_ready();
    if (!take_if_free())
        await_token(false);
}

void sim_token_step(int other, bool yields)
{
    if (sim_token_is_abandoned())
        return;
    lock();
    sim_scheduler_step(sim_scheduler, (uint32_t)sim_self.pe, (uint32_t)other);
    if (yields)
        sim_scheduler_yield(sim_scheduler, (uint32_t)sim_self.pe);
    pass_on();
    if (!sim_token_is_mine())
        await_token(false);
    if (yields)
        become_ready();
}

void sim_token_block(const struct sim_wait *wait, bool has_pending, struct sim_wait_record *record)
{
    if (sim_token_is_abandoned())
        return;
    /* It may be read after the caller's test: no other PE runs while this one has the token. */
    const uint32_t probe = sim_load(&sim_self.assignment->probe);
    if (!has_pending && sim_wait_record_may_answer(record, probe))
        sim_wait_record_answer(record, probe, 0);
    lock();
    struct sim_scheduler_slot *const slot = own_slot();
    slot->state = SIM_SLOT_BLOCKED;
    slot->eventcount_at = (uintptr_t)wait->eventcount - (uintptr_t)sim_self.segment.header;
    slot->epoch = sim_eventcount_prepare_wait(wait->eventcount);
    slot->looked_at = sim_scheduler->steps;
    slot->has_pending = has_pending;
    sim_scheduler_yield(sim_scheduler, (uint32_t)sim_self.pe);
    pass_on();
    await_token(true);
    become_ready();
}

void sim_token_unschedule(void)
{
    lock();
    own_slot()->state = SIM_SLOT_UNSCHEDULED;
    sim_scheduler->steps++;
    pass_on();
}

bool sim_token_is_wanted(void)
{
    lock();
    bool wanted = false;
    for (int pe = 0; pe < sim_self.pes && !wanted; pe++)
        wanted = pe != sim_self.pe && sim_scheduler->slots[pe].state <= SIM_SLOT_BLOCKED;
    unlock();
    return wanted;
}
