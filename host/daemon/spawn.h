/* Starts a process that cannot outlive the daemon, or a thread. */
#ifndef HOST_SPAWN_H
#define HOST_SPAWN_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "host/daemon/descriptors.h"
#include "sim/segment/segment.h"

struct host_spawn {
    const char *path;
    char *const *argv;
    char *const *environment;
    const char *directory; /* null for the daemon's */
    int stdio[3];
    const int *inherited; /* descriptors that it keeps, under the same numbers */
    size_t inherited_count;
    /* For sim_core_isolate. With -1 the process stays in the daemon's group and on its terminal. */
    int lifeline;
};

/* Returns its pid once the program is executing, or -1 with errno. */
pid_t host_spawn(const struct host_spawn *spawn);

/* Starts a thread with a small stack, and with every signal blocked. */
bool host_start_quiet_thread(pthread_t *thread, void *(*run)(void *argument), void *argument);

#endif
