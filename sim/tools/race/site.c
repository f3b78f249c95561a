#include "sim/tools/race/site.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/pe/self.h"
#include "sim/tools/race/area.h"
#include "sim/util/atomic.h"

enum {
    BUCKETS = 1021
};

struct call {
    uint64_t address;
    char routine[SIM_NAME_BYTES - sizeof(uint64_t)];
};

static struct known_call {
    struct known_call *next;
    const void *address;
    const char *routine;
    race_site site;
} * known_calls[BUCKETS];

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

race_site sim_race_site_of_call(const void *address, const char *routine)
{
    struct known_call **const bucket = &known_calls[(uintptr_t)address % BUCKETS];
    for (const struct known_call *known = *bucket; known; known = known->next)
        if (known->address == address && known->routine == routine)
            return known->site;

    sim_race_note_code((uintptr_t)address);
    const race_ref place = sim_race_reserve(sizeof(struct call));
    struct call *const call = race_at(place);
    call->address = (uintptr_t)address;
    snprintf(call->routine, sizeof call->routine, "%s", routine);
    struct known_call *const known = sim_race_private(1, sizeof *known);
    *known = (struct known_call){*bucket, address, routine,
                                 place >> RACE_ADDRESS_BITS ? race_site_of_access(address)
                                                            : place << 1 | 1};
    *bucket = known;
    return known->site;
}

const char *sim_race_routine_of(race_site site)
{
    return site & 1 ? ((const struct call *)race_at(site >> 1))->routine : NULL;
}

/* The other PE may be gone, so where this process has the same file, the site is named in that. */
struct sim_string sim_race_say_site(int pe, race_site site, const char *unnamed)
{
    const struct call *const call = site & 1 ? race_at(site >> 1) : NULL;
    const uint64_t known_bits = call ? UINT64_MAX : (UINT64_C(1) << RACE_ADDRESS_BITS) - 1;
    uint64_t address = call ? call->address : site >> 1;
    int pid = sim_core_of(pe)->pid;
    for (uint32_t i = 0; i < sim_load(&race_pe(pe)->module_count); i++) {
        const struct race_module module = race_pe(pe)->modules[i];
        const uint64_t within = (address - module.begin) & known_bits;
        if (within >= module.end - module.begin)
            continue;
        struct search own = {.module = module};
        if (dl_iterate_phdr(is_sought, &own))
            pid = getpid();
        address = own.module.begin + within;
        break;
    }
    return sim_format("%s at " SIM_MARKUP("site %d %#" PRIx64), call ? call->routine : unnamed, pid,
                      address);
}
