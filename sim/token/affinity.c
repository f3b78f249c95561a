#include "sim/token/affinity.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/token/run_token.h"
#include "sim/util/atomic.h"

enum {
    WAITS_PER_LOOK = 32 /* at the machine's load */
};

static cpu_set_t own;
static bool is_bound;
static uint32_t woke_on; /* plus 1, as the home is; 0 if it was not bound */

/* The threads that run count this one, which is about to sleep. They follow three averages. */
static bool is_a_cpu_idle(void)
{
    char text[64] = "";
    const int fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const char *running = read(fd, text, sizeof text - 1) > 0 ? text : NULL;
    close(fd);
    for (int i = 0; running && i < 3; i++)
        running = strchr(running + 1, ' ');
    return running && sched_getaffinity(0, sizeof own, &own) == 0 &&
           strtol(running, NULL, 10) <= CPU_COUNT(&own);
}

static bool bind_to(uint32_t cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    return sched_getaffinity(0, sizeof own, &own) == 0 && CPU_ISSET(cpu, &own) &&
           sched_setaffinity(0, sizeof one, &one) == 0;
}

/* Not among threads, since one may set the affinity of another. */
void sim_affinity_go_home(void)
{
    static unsigned waits;
    static bool pays;
    if (sim_scheduler_switch_interval(sim_scheduler) == 1 || !sim_token_is_alone() || is_bound)
        return;
    const int saved = errno;
    if (waits++ % WAITS_PER_LOOK == 0)
        pays = is_a_cpu_idle();
    const uint32_t here = (uint32_t)sched_getcpu() + 1;
    if (woke_on ? here != woke_on : !sim_load(&sim_scheduler->home))
        sim_store(&sim_scheduler->home, here);
    const uint32_t home = sim_load(&sim_scheduler->home);
    is_bound = pays && bind_to((home - 1) % CPU_SETSIZE);
    woke_on = is_bound ? home : 0;
    errno = saved;
}

void sim_affinity_restore(void)
{
    if (!is_bound)
        return;
    const int saved = errno;
    sched_setaffinity(0, sizeof own, &own);
    is_bound = false;
    errno = saved;
}
