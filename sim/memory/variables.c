#include "sim/memory/variables.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "sim/memory/symbols.h"

struct sim_shadow sim_shadow;

static struct sim_span *variables;
static size_t variable_count;

/* Fills in the entries from `at` on that are within reach of `end`. Returns the next offset. */
static size_t mark_end(size_t at, size_t end)
{
    if (end > SIM_SHADOW_REACH)
        at = size_max(at, size_round_up(end - SIM_SHADOW_REACH, SIM_SHADOW_GRANULE));
    for (; at < end; at += SIM_SHADOW_GRANULE)
        sim_shadow.shortfalls[at / SIM_SHADOW_GRANULE] = (uint16_t)(SIM_SHADOW_REACH - (end - at));
    return at;
}

static void publish_shadow(void)
{
    const struct sim_region *const region = &sim_self.globals[0];
    if (!sim_shadow.shortfalls)
        return;
    size_t at = 0;
    for (size_t i = 0; i < variable_count; i++) {
        const size_t end = variables[i].address + variables[i].bytes - region->begin;
        if (end <= region->bytes)
            at = mark_end(at, end);
    }
    mark_end(at, region->bytes);
    __atomic_store_n(&sim_shadow.entries, region->bytes / SIM_SHADOW_GRANULE, __ATOMIC_RELEASE);
}

/* If there is no room for the shadow, transfers of globals take the slow path. */
void sim_variables_start(void)
{
    if (sim_shadow.shortfalls)
        return;
    const size_t entries = sim_self.globals[0].bytes / SIM_SHADOW_GRANULE + 1;
    void *const shadow = mmap(NULL, entries * sizeof *sim_shadow.shortfalls, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    sim_shadow.shortfalls = shadow == MAP_FAILED ? NULL : shadow;
    if (sim_shadow.shortfalls) /* it is half as large as the globals, and mostly holes */
        madvise(shadow, entries * sizeof *sim_shadow.shortfalls, MADV_DONTDUMP);
    if (!sim_self.checked)
        publish_shadow();
}

static void load(void)
{
    const int saved = errno;
    variable_count = sim_symbols_read(&variables);
    publish_shadow();
    errno = saved;
}

static int by_containment(const void *address, const void *item)
{
    const struct sim_span *const variable = item;
    if ((uintptr_t)address < variable->address)
        return -1;
    return (uintptr_t)address - variable->address >= variable->bytes;
}

bool sim_variables_find(const volatile void *address, struct sim_span *variable)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    const struct sim_span *const found =
        variable_count ? bsearch((const void *)address, variables, variable_count,
                                 sizeof *variables, by_containment)
                       : NULL;
    if (found)
        *variable = *found;
    return found != NULL;
}
