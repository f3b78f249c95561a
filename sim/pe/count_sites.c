/* Call sites, written down as a file and a place in it, which can be named after the process ends.
 */
#include <errno.h>
#include <stdlib.h>

#include "sim/pe/call.h"
#include "sim/pe/count.h"
#include "sim/pe/stack.h"
#include "sim/util/atomic.h"
#include "sim/util/hash.h"
#include "sim/util/loaded.h"
#include "sim/util/size.h"

enum {
    BUCKETS = 256,
    KNOWN = 2 * SIM_COUNTERS_SITES
};

/* This process's addresses. The counters may also hold sites of the core's earlier programs. */
static struct known {
    const void *address;
    const char *routine;
    uint64_t callers; /* a hash */
    uint32_t next;
    uint16_t site;
} known[KNOWN];
static uint32_t known_count, buckets[BUCKETS];

static uint32_t image_of(const char *name)
{
    char path[PATH_MAX];
    if (!realpath(name, path))
        return 0;
    const uint64_t modified = sim_counters_stamp(path);
    for (uint32_t i = 0; i < sim_load(&sim_counters->image_count) && i < SIM_COUNTERS_IMAGES; i++)
        if (sim_counters->images[i].modified == modified &&
            !strcmp(sim_counters->images[i].path, path))
            return i + 1;
    const uint32_t index = sim_add(&sim_counters->image_count, 1);
    if (index >= SIM_COUNTERS_IMAGES)
        return 0;
    memcpy(sim_counters->images[index].path, path, strlen(path) + 1);
    sim_counters->images[index].modified = modified;
    return index + 1;
}

struct sim_counters_probe *sim_count_probes(const char *program, uint32_t count)
{
    const uint32_t number = image_of(program);
    if (number == 0)
        return NULL;
    struct sim_counters_image *const image = &sim_counters->images[number - 1];
    if (!image->is_chip_program) /* one that is loaded again goes on counting */
        image->first_probe = sim_add(&sim_counters->probe_count, count);
    image->is_chip_program = true;
    return (uint64_t)image->first_probe + count <= SIM_COUNTERS_PROBES
               ? &sim_counters->probes[image->first_probe]
               : NULL;
}

static struct sim_counters_frame frame_at(uintptr_t address)
{
    struct dl_phdr_info object;
    if (!sim_loaded_find(address, &object))
        return (struct sim_counters_frame){(uint32_t)address, 0};
    return (struct sim_counters_frame){
        (uint32_t)(address - object.dlpi_addr),
        image_of(*object.dlpi_name ? object.dlpi_name : "/proc/self/exe")};
}

static uint16_t write_down(const void *address, const char *routine, const uint64_t *callers,
                           size_t caller_count)
{
    struct sim_counters_site site = {.frames = {frame_at((uintptr_t)address)}};
    for (size_t i = 0; i < caller_count; i++)
        site.frames[1 + i] = frame_at((uintptr_t)callers[i]);
    memcpy(site.routine, routine, strnlen(routine, sizeof site.routine - 1));
    for (uint32_t i = 1; i < sim_load(&sim_counters->site_count) && i < SIM_COUNTERS_SITES; i++) {
        const struct sim_counters_site *const old = &sim_counters->sites[i];
        if (memcmp(old->frames, site.frames, sizeof site.frames) == 0 &&
            strcmp(old->routine, site.routine) == 0)
            return (uint16_t)i;
    }
    const uint32_t index = sim_add(&sim_counters->site_count, 1);
    if (index >= SIM_COUNTERS_SITES)
        return SIM_SITE_UNKNOWN;
    /* Another thread may have found it by now, and be counting. */
    memcpy(sim_counters->sites[index].routine, site.routine, sizeof site.routine);
    memcpy(sim_counters->sites[index].frames, site.frames, sizeof site.frames);
    return (uint16_t)index;
}

uint16_t sim_count_site(void)
{
    const void *const address = sim_call_site();
    const char *const routine = sim_call_routine();
    const size_t wanted = size_min(sim_counters->callers, SIM_COUNTERS_CALLERS);
    const struct sim_stack *const stack = wanted ? sim_stack_capture(address) : NULL;
    const uint64_t *const callers = stack ? stack->returns + 1 : NULL;
    const uint64_t hash = stack ? sim_hash(0, callers, wanted * sizeof *callers) : 0;
    uint32_t *const bucket = &buckets[((uintptr_t)address / 4 + hash) % BUCKETS];
    for (uint32_t link = sim_load(bucket); link; link = known[link - 1].next)
        if (known[link - 1].address == address && known[link - 1].routine == routine &&
            known[link - 1].callers == hash)
            return known[link - 1].site;
    if (!address || !routine || sim_load(&known_count) >= KNOWN)
        return SIM_SITE_UNKNOWN;
    const uint32_t index = sim_add(&known_count, 1);
    if (index >= KNOWN)
        return SIM_SITE_UNKNOWN;
    const int saved = errno;
    known[index] = (struct known){
        address, routine, hash, .site = write_down(address, routine, callers, stack ? wanted : 0)};
    errno = saved;
    do
        known[index].next = sim_load(bucket);
    while (!sim_replace(bucket, known[index].next, index + 1));
    return known[index].site;
}
