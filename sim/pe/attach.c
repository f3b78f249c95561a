/* Joining the mesh before main, and leaving it after. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/memory/map.h"
#include "sim/pe/descriptors.h"
#include "sim/pe/exit.h"
#include "sim/pe/fork.h"
#include "sim/pe/fork_server.h"
#include "sim/pe/hooks.h"
#include "sim/pe/journal.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/pe/singleton.h"
#include "sim/segment/eventcount.h"
#include "sim/segment/launch.h"
#include "sim/sync/barrier.h"
#include "sim/util/proc.h"

/* The fields of SIM_LAUNCH_VARIABLE. */
enum {
    SLOT,
    DAEMON_PID,
    SEGMENT_FD,
    NOTIFY_FD,
    LIFELINE_FD,
    LAUNCH_FIELDS
};

static bool read_launch(int launch[LAUNCH_FIELDS])
{
    const char *text = getenv(SIM_LAUNCH_VARIABLE);
    for (size_t i = 0; text && i < LAUNCH_FIELDS; i++) {
        char *end;
        launch[i] = (int)strtol(text, &end, 10);
        text = end != text && *end == (i + 1 < LAUNCH_FIELDS ? ',' : '\0') ? end + 1 : NULL;
    }
    return text != NULL;
}

/* Reopened, as the kernel signals one owner for each opening. Works behind wrappers too. */
static void die_with_daemon(struct sim_descriptor *lifeline)
{
    const int shared = sim_descriptor_get(lifeline);
    const int own = sim_descriptor_reopen(SIM_PROC_SELF, shared, lifeline->flags);
    if (own < 0)
        return;
    fcntl(own, F_SETOWN, getpid());
    fcntl(own, F_SETSIG, SIGKILL);
    fcntl(own, F_SETFL, O_ASYNC | O_NONBLOCK);
    struct pollfd closed = {.fd = shared, .events = POLLIN};
    if (poll(&closed, 1, 0) > 0 && (closed.revents & POLLHUP))
        raise(SIGKILL);
}

static void take_pipes(const int launch[LAUNCH_FIELDS])
{
    sim_self.notify = sim_descriptor_of_pipe(launch[NOTIFY_FD], O_WRONLY | O_NONBLOCK);
    fcntl(sim_descriptor_get(&sim_self.notify), F_SETFD, FD_CLOEXEC);
    struct sim_descriptor lifeline =
        sim_descriptor_of_pipe(launch[LIFELINE_FD], O_RDONLY | O_NONBLOCK);
    /* The daemon has tied its own children, unless they have closed what it gave them. */
    if (getppid() != sim_self.daemon_pid || !sim_descriptor_is_intact(&lifeline))
        die_with_daemon(&lifeline);
    if (sim_descriptor_is_intact(&lifeline))
        close(lifeline.fd);
}

/* False if this process only inherited a core's environment: that core is taken, or gone. */
static bool join_daemon(const int launch[LAUNCH_FIELDS])
{
    char error[SIM_ERROR_BYTES];
    const int fd = sim_descriptor_is_segment(launch[SEGMENT_FD])
                       ? launch[SEGMENT_FD]
                       : sim_descriptor_reopen(launch[DAEMON_PID], launch[SEGMENT_FD], O_RDWR);
    if (fd < 0)
        sim_fail(SIM_EXIT_FAILURE,
                 "cannot reach the mesh that %s names (%s): unset it to run by itself",
                 SIM_LAUNCH_VARIABLE, strerror(errno));
    if (!sim_segment_open(&sim_self.segment, fd, error))
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    const struct sim_header *const header = sim_self.segment.header;
    if ((uint32_t)launch[SLOT] >= header->rows << header->col_bits ||
        sim_self.segment.assignments[launch[SLOT]].workgroup.pes == 0)
        sim_fail(SIM_EXIT_FAILURE, "%s names no core of this mesh", SIM_LAUNCH_VARIABLE);

    const pid_t earlier = sim_self.segment.cores[launch[SLOT]].pid;
    if (earlier != 0 && earlier != getpid() && kill(earlier, 0) == 0) {
        sim_segment_close(&sim_self.segment);
        return false;
    }
    sim_self.slot = (uint32_t)launch[SLOT];
    if (earlier != 0) /* a wrapper runs a second program, or the program has run itself again */
        sim_window_clear(&sim_self.segment, sim_self.slot);
    sim_self.daemon_pid = launch[DAEMON_PID];
    sim_descriptors_start(launch[SEGMENT_FD]);
    take_pipes(launch);
    return true;
}

static void start_singleton(void)
{
    char error[SIM_ERROR_BYTES];
    struct sim_plan plan;
    if (!sim_map_plan_singleton(&plan, error) ||
        !sim_segment_create(&sim_self.segment, &plan, error))
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    sim_descriptors_start(-1);
    const struct sim_workgroup single = sim_grid_for(1);
    sim_self.slot = sim_core_prepare(&sim_self.segment, &single, 0, SIM_OPTION_CHECKS);
    sim_core_open_gate(&sim_self.segment.cores[sim_self.slot]);
    sim_segment_protect_assignments(&sim_self.segment, true);
}

static void find_place(void)
{
    const struct sim_segment *const segment = &sim_self.segment;
    sim_self.assignment = &segment->assignments[sim_self.slot];
    const struct sim_workgroup *const group = &sim_self.assignment->workgroup;
    sim_self.core = &segment->cores[sim_self.slot];
    sim_self.control_block = &segment->control_blocks[sim_self.slot];
    sim_self.thread_record = sim_thread_record(segment, sim_self.slot, 0);
    sim_self.cores = &segment->cores[group->first_slot];
    sim_self.control_blocks = &segment->control_blocks[group->first_slot];
    sim_self.grid = sim_grid_make(group->cols, segment->header->col_bits);
    sim_self.pe = (int)sim_pe_of_slot(segment->header, group, sim_self.slot);
    sim_self.pes = (int)group->pes;
}

static void read_options(void)
{
    if (!sim_self.daemon_pid)
        sim_singleton_read_options();
    sim_self.checked = sim_self.assignment->options & SIM_OPTION_CHECKS;
    const char *const no_fast_paths = getenv("EPIMESH_NO_FAST_PATHS");
    sim_self.no_fast_paths = no_fast_paths && *no_fast_paths;
    sim_self_derive();
}

static void claim_core(void)
{
    sim_self.core->journal = (uintptr_t)&sim_journal;
    __atomic_store_n(&sim_self.core->pid, getpid(), __ATOMIC_RELEASE);
}

/* A host writes a core's arguments between its load and its start. */
static void pass_gate(struct sim_core *core)
{
    if (!sim_load(&core->gate)) {
        sim_store(&core->state, SIM_CORE_LOADED);
        sim_self_notify();
        for (uint32_t epoch = sim_eventcount_prepare_wait(&core->eventcount);
             !sim_load(&core->gate); epoch = sim_eventcount_prepare_wait(&core->eventcount))
            sim_futex_wait(&core->eventcount.epoch, epoch, 0);
    }
    sim_store(&core->state, SIM_CORE_RUNNING);
}

/* Before the program's own constructors, whose stores and threads would upset the move. */
__attribute__((constructor(101))) static void attach(void)
{
    const int saved = errno;
    char error[SIM_ERROR_BYTES];
    int launch[LAUNCH_FIELDS];
    if (!read_launch(launch) || !join_daemon(launch))
        start_singleton();
    find_place();
    read_options();
    if (sim_self.daemon_pid) {
        /* As on a terminal, so that a PE that dies has lost no whole line. */
        setvbuf(stdout, NULL, _IOLBF, 0);
        sim_exit_install_handler();
    }
    claim_core();
    if (!sim_map_open(error))
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    sim_fork_install();
    if (sim_self.daemon_pid && sim_fork_server_run(&sim_self.slot)) {
        find_place();
        claim_core();
    }
    if (!sim_map_attach(error))
        sim_fail(SIM_EXIT_FAILURE, "%s", sim_say_text(error).text);
    sim_hooks_start();
    sim_self_derive();
    pass_gate(sim_self.core);
    errno = saved;
}

__attribute__((destructor(101))) static void detach(void)
{
    if (!sim_self.ending)
        sim_hooks_stop();
    if (sim_self.life == SIM_LIFE_INITIALIZED)
        sim_barrier_leave_main();
    sim_hooks_before_exit();
    if (sim_singleton_status(0))
        sim_exit_now(sim_singleton_status(0));
}
