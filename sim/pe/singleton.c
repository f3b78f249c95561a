#include "sim/pe/singleton.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/pe/descriptors.h"
#include "sim/pe/exit.h"
#include "sim/pe/self.h"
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

/* Gives the tool `input` as its standard input, unless that is -1. */
static bool run_tool(const char *command, const char *argument, int input)
{
    char path[PATH_MAX];
    find_tool(path);
    char *const arguments[] = {path, (char *)command, (char *)argument, NULL};
    char *const environment[] = {NULL}; /* nothing that was preloaded for the program */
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

void sim_singleton_print(const char *text)
{
    const bool has_markup = strstr(text, SIM_MARKUP_OPEN) != NULL;
    if (has_markup)
        prctl(PR_SET_PTRACER, getpid(), 0, 0, 0); /* under Yama, lets a child read our stack */
    if (!has_markup || !run_tool("expand", text, -1))
        print_without_markup(text);
}

void sim_singleton_watch(void)
{
    static uint32_t watched;
    if (!sim_replace(&watched, 0, 1))
        return;
    const int saved = errno;
    sim_exit_install_handler();
    const int segment = sim_segment_descriptor();
    if (segment >= 0)
        run_tool("watch", sim_format("%u", sim_self.slot).text, segment);
    else
        dprintf(STDERR_FILENO,
                "epimesh: warning: a deadlock will go unnoticed: the program has closed descriptor "
                "%d, the mesh's memory, and runs without oshrun\n",
                sim_self.segment.fd);
    errno = saved;
}
