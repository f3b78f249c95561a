#include "sim/pe/singleton.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/pe/descriptors.h"
#include "sim/pe/exit.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"
#include "sim/util/string.h"

/* Beside the shared library, wherever that is; a static program has only the installed one. */
static void find_tool(char path[PATH_MAX])
{
    Dl_info library;
    const bool shared = dladdr(&sim_self, &library) && strstr(library.dli_fname, "libshmem");
    const char *const slash = shared ? strrchr(library.dli_fname, '/') : NULL;
    static const char *const places[] = {"epimesh/report", "../report" /* the exact map's */};
    for (size_t i = 0; slash && i < sizeof places / sizeof places[0]; i++) {
        snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - library.dli_fname), library.dli_fname,
                 places[i]);
        if (access(path, X_OK) == 0)
            return;
    }
    snprintf(path, PATH_MAX, "%s/report", SIM_TOOLS_DIRECTORY);
}

static char *find_variable(const char *name)
{
    char *const value = getenv(name);
    return value ? value - strlen(name) - 1 : NULL;
}

/* Gives the tool `input` as its standard input, unless that is -1. */
static bool run_tool(const char *command, const char *argument, const char *name, int input)
{
    char path[PATH_MAX];
    find_tool(path);
    char *const arguments[] = {path, (char *)command, (char *)argument, (char *)name, NULL};
    /* Nothing that was preloaded for the program. */
    char *const log = find_variable(SIM_SARIF_VARIABLE), *const options =
                                                             find_variable(SIM_OPTIONS_VARIABLE);
    char *const environment[] = {log ? log : options, log ? options : NULL, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    pid_t tool;
    const bool started = posix_spawn(&tool, path, &actions, NULL, arguments, environment) == 0;
    posix_spawn_file_actions_destroy(&actions);
    while (started && waitpid(tool, NULL, 0) < 0 && errno == EINTR)
        continue;
    return started;
}

static void print_without_markup(const char *text)
{
    for (const char *open, *close;
         (open = strstr(text, SIM_MARKUP_OPEN)) && (close = strstr(open, SIM_MARKUP_CLOSE));
         text = close + 1)
        dprintf(STDERR_FILENO, "%.*s(no symbols)", (int)(open - text), text);
    dprintf(STDERR_FILENO, "%s", text);
}

void sim_singleton_print(const char *text, enum sim_finding finding)
{
    const bool has_markup = strstr(text, SIM_MARKUP_OPEN) != NULL;
    if (has_markup)
        prctl(PR_SET_PTRACER, getpid(), 0, 0, 0); /* under Yama, lets a child read our stack */
    const char *const name = finding < SIM_FINDINGS ? sim_finding_rule(finding)->name : NULL;
    if (!(has_markup || name) || !run_tool("expand", text, name, -1))
        print_without_markup(text);
}

static pid_t watcher; /* copied once, as a stray write may reach the control block */

void sim_singleton_watch(void)
{
    static uint32_t watched;
    if (!sim_replace(&watched, 0, 1))
        return;
    const int saved = errno;
    sim_exit_install_handler();
    const int segment = sim_segment_descriptor();
    if (segment >= 0)
        run_tool("watch", sim_format("%u", sim_self.slot).text, NULL, segment);
    else
        dprintf(STDERR_FILENO,
                "epimesh: warning: a deadlock will go unnoticed: the program has closed descriptor "
                "%d, the mesh's memory, and runs without oshrun\n",
                sim_self.segment.fd);
    __atomic_store_n(&watcher, segment >= 0 ? sim_self.control_block->watcher : 0,
                     __ATOMIC_RELAXED);
    if (watcher > 0) /* under Yama, lets it see what our threads are doing */
        prctl(PR_SET_PTRACER, watcher, 0, 0, 0);
    errno = saved;
}

void sim_singleton_read_options(void)
{
    const char *const options = getenv(SIM_OPTIONS_VARIABLE);
    if (!(options && *options) && !getenv(SIM_SARIF_VARIABLE))
        return;
    sim_singleton_watch();
    const struct sim_control_block *const block = sim_self.control_block;
    if (block->final_status)
        _exit(block->final_status);
    if (block->watcher <= 0)
        dprintf(STDERR_FILENO, "epimesh: warning: " SIM_OPTIONS_VARIABLE
                               " is ignored, since the tool that reads it did not start\n");
    else if (block->asked.text[0]) /* where the watcher leaves the path of --findings */
        setenv(SIM_SARIF_VARIABLE, block->asked.text, 1);
}

void sim_singleton_check_launcher(void)
{
    /* Of Open MPI, MPICH and its kin, MVAPICH, srun (not sbatch) and Cray's PALS. */
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS", "PALS_LOCAL_SIZE"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const char *const text = getenv(sizes[i]);
        const long count = text ? strtol(text, NULL, 10) : 0;
        if (count > 1) {
            sim_finding(SIM_FINDING_FOREIGN_LAUNCHER,
                        "another launcher has started %ld processes (%s), and each is PE 0 of 1\n"
                        "  start the program with Epimesh's oshrun -np %ld",
                        count, sizes[i], count);
            return;
        }
    }
}

bool sim_singleton_notify(void)
{
    sim_singleton_watch();
    const pid_t pid = __atomic_load_n(&watcher, __ATOMIC_RELAXED);
    return pid > 0 && kill(pid, SIM_QUESTION_SIGNAL) == 0;
}

int sim_singleton_status(int status)
{
    const struct sim_control_block *const block = sim_self.control_block;
    return block && !sim_self.daemon_pid && !sim_self.forked && block->final_status
               ? block->final_status
               : status;
}
