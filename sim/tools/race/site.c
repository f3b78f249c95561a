#include "sim/tools/race/site.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/pe/stack.h"
#include "sim/tools/race/area.h"
#include "sim/util/atomic.h"

enum {
    ADDRESS_BITS = 63 - RACE_EPOCH_BITS,
    BUCKETS = 16381,
    MOST_PATHS = 1 << 17, /* after so many sites, new ones have no callers */
};

enum site_kind {
    SITE_PROGRAM,
    SITE_LIBRARY,
    SITE_POLL,
};

struct call {
    struct sim_stack stack;
    char routine[SIM_NAME_BYTES - 2 * sizeof(uint64_t)];
    uint8_t kind; /* enum site_kind */
};

struct known_call {
    struct known_call *next;
    const void *address;
    const char *routine;
    uint64_t path;
    race_site site;
};

static struct known_call **known_calls;
static size_t known_count;

/* Looks for the code that holds `address`, or if that is 0 for the file of module.inode. */
struct search {
    uintptr_t address;
    struct race_module module;
};

static uint64_t inode_of(const struct dl_phdr_info *file)
{
    struct stat status;
    return stat(*file->dlpi_name ? file->dlpi_name : "/proc/self/exe", &status) == 0 ? status.st_ino
                                                                                     : 0;
}

static int is_sought(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    struct search *const search = argument;
    struct race_module code = {UINT64_MAX, 0, 0};
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X))
            continue;
        if (code.end == 0)
            code.begin = file->dlpi_addr + part->p_vaddr;
        code.end = file->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    if (search->address && (search->address < code.begin || search->address >= code.end))
        return 0;
    code.inode = inode_of(file);
    if (!search->address && code.inode != search->module.inode)
        return 0;
    search->module = code;
    return 1;
}

void sim_race_note_code(uintptr_t address)
{
    struct race_pe *const own = race_pe(sim_self.pe);
    for (uint32_t i = 0; i < own->module_count; i++)
        if (address >= own->modules[i].begin && address < own->modules[i].end)
            return;
    struct search search = {.address = address};
    if (own->module_count == RACE_MODULES || !address || !dl_iterate_phdr(is_sought, &search))
        return;
    own->modules[own->module_count] = search.module;
    sim_store(&own->module_count, own->module_count + 1);
}

/* Without them, as on the exact map, the stack is unwound, and its address serves as the path. */
static bool has_frames(void)
{
    return sim_race_self->local->depth > 0;
}

/* Innermost first, without the rounds of a recursion. */
static void copy_callers(struct sim_stack *stack)
{
    const struct race_local *const local = sim_race_self->local;
    size_t depth = local->depth < RACE_FRAMES ? local->depth : 0;
    for (size_t count = 1; depth > 0 && count < SIM_STACK_DEPTH; count++, depth--) {
        for (size_t outer = depth; outer > 0; outer--)
            if (local->frames[outer].path == local->frames[depth].path)
                depth = outer;
        stack->returns[count] = (uintptr_t)local->frames[depth].caller;
    }
}

static race_site add_site(const struct known_call *known, enum site_kind kind)
{
    if (known->routine)
        sim_race_note_code((uintptr_t)known->address);
    const race_ref place = sim_race_reserve(sizeof(struct call));
    if (place >> ADDRESS_BITS)
        return (race_site)((uintptr_t)known->address & ((1U << ADDRESS_BITS) - 1)) << 1;
    struct call *const call = race_at(place);
    call->stack.returns[0] = (uintptr_t)known->address;
    call->kind = (uint8_t)kind;
    snprintf(call->routine, sizeof call->routine, "%s", known->routine ? known->routine : "");
    if (known->path && has_frames())
        copy_callers(&call->stack);
    else if (known->path)
        call->stack = *(const struct sim_stack *)(uintptr_t)known->path;
    return place << 1 | 1;
}

static struct known_call **find(const void *address, const char *routine, uint64_t path)
{
    if (!known_calls)
        known_calls = sim_race_private(BUCKETS, sizeof(struct known_call *));
    struct known_call **link = &known_calls[race_site_key(path, address) % BUCKETS];
    while (*link &&
           ((*link)->address != address || (*link)->routine != routine || (*link)->path != path))
        link = &(*link)->next;
    return link;
}

static race_site site_of(const void *address, const char *routine, enum site_kind kind)
{
    uint64_t path =
        has_frames() ? sim_race_self->local->path : (uintptr_t)sim_stack_capture(address);
    struct known_call **link = find(address, routine, path);
    if (!*link && known_count >= MOST_PATHS) {
        path = 0;
        link = find(address, routine, path);
    }
    if (!*link) {
        *link = sim_race_private(1, sizeof **link);
        **link = (struct known_call){.address = address, .routine = routine, .path = path};
        (*link)->site = add_site(*link, kind);
        known_count++;
    }
    return (*link)->site;
}

race_site sim_race_site_of_access(const void *address)
{
    const race_site site = site_of(address, NULL, SITE_PROGRAM);
    const uint64_t key = race_site_key(sim_race_self->local->path, address);
    if (!sim_race_is_old())
        __atomic_store_n(&sim_race_link->sites[key % RACE_CACHED_SITES],
                         (uint64_t)site << RACE_EPOCH_BITS | key, __ATOMIC_RELAXED);
    return site;
}

race_site sim_race_site_of_call(const void *address, const char *routine)
{
    return site_of(address, routine, SITE_PROGRAM);
}

race_site sim_race_site_of_library_call(const void *address, const char *routine)
{
    return site_of(address, routine, SITE_LIBRARY);
}

race_site sim_race_site_of_poll(const void *address)
{
    return site_of(address, "a load", SITE_POLL);
}

static const struct call *call_of(race_site site)
{
    return site & 1 ? race_at(site >> 1) : NULL;
}

const char *sim_race_routine_of(race_site site)
{
    return call_of(site) && *call_of(site)->routine ? call_of(site)->routine : NULL;
}

bool sim_race_site_is_librarys(race_site site)
{
    return call_of(site) && call_of(site)->kind == SITE_LIBRARY;
}

bool sim_race_site_is_poll(race_site site)
{
    return call_of(site) && call_of(site)->kind == SITE_POLL;
}

/* Where that PE's code is in this process, or 0. Of `address`, only the bits of `known` count. */
static uint64_t own_address(int pe, uint64_t address, uint64_t known)
{
    for (uint32_t i = 0; i < sim_load(&race_pe(pe)->module_count); i++) {
        const struct race_module module = race_pe(pe)->modules[i];
        const uint64_t within = (address - module.begin) & known;
        struct search own = {.module = module};
        if (within < module.end - module.begin && dl_iterate_phdr(is_sought, &own))
            return own.module.begin + within;
    }
    return 0;
}

/* Without the frames of files that have no hooks, such as those that start a thread. */
static const struct sim_stack *own_stack(int pe, const struct sim_stack *stack)
{
    struct sim_stack own = {0};
    size_t depth = 0;
    for (size_t i = 0; i < SIM_STACK_DEPTH && stack->returns[i]; i++) {
        own.returns[depth] = own_address(pe, stack->returns[i], UINT64_MAX);
        depth += own.returns[depth] != 0;
    }
    return sim_stack_keep(&own);
}

/* The other PE may be gone, so where this process has the same file, the site is named in that. */
struct sim_string sim_race_say_site(int pe, race_site site, const char *unnamed)
{
    const struct call *const call = call_of(site);
    const char *const routine = sim_race_routine_of(site) ? call->routine : unnamed;
    const uint64_t address = call ? call->stack.returns[0] : site >> 1;
    const uint64_t own = own_address(pe, address, call ? UINT64_MAX : (1U << ADDRESS_BITS) - 1);
    if (!own)
        return sim_format("%s at " SIM_MARKUP("site %d %#" PRIx64), routine, sim_core_of(pe)->pid,
                          address);
    const uintptr_t stack = call ? (uintptr_t)own_stack(pe, &call->stack) : 0;
    return sim_format("%s at %s" SIM_MARKUP("site %d %#" PRIx64), routine,
                      sim_say_callers(pe, gettid(), stack).text, gettid(), own);
}
