#include "sim/segment/order/site.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/util/atomic.h"
#include "sim/util/hash.h"

enum {
    CACHED_SITES = 4093,
    PROBES = 8,
    RECENT_RACES = 256,
};

static struct order_program *program_at(uint32_t index)
{
    return &sim_order.tables->programs[index % ORDER_PROGRAMS];
}

static struct order_site *site_at(uint32_t index)
{
    return &sim_order.tables->sites[index % ORDER_SITES];
}

void sim_order_add_program(void)
{
    struct order_program own = {.host_pid = sim_order.actor == ORDER_HOST ? getpid() : 0};
    struct stat file;
    if (stat("/proc/self/exe", &file) == 0)
        own.inode = file.st_ino;
    if (readlink("/proc/self/exe", own.path, sizeof own.path - 1) < 0 ||
        strpbrk(own.path, SIM_MARKUP_BOTH))
        own.path[0] = '\0';
    sim_order.program = sim_add(&sim_order.tables->program_count, 1);
    *program_at(sim_order.program) = own;
    order_actor(sim_order.actor)->program = sim_order.program;
}

uint32_t sim_order_site(const void *address, const struct sim_stack *stack, const char *routine)
{
    static struct known {
        const void *place;
        const char *routine;
        uint32_t site;
    } cache[CACHED_SITES];
    const void *const place = stack ? (const void *)stack : address;
    struct known *known = NULL;
    for (size_t probe = 0; probe < PROBES && (!known || known->place); probe++) {
        known = &cache[((uintptr_t)place + probe) % CACHED_SITES];
        if (known->place == place && known->routine == routine)
            return known->site;
    }
    const uint32_t index = sim_add(&sim_order.tables->site_count, 1);
    struct order_site *const site = site_at(index);
    *site = (struct order_site){.stack = stack ? *stack : (struct sim_stack){{(uintptr_t)address}},
                                .program = sim_order.program};
    snprintf(site->routine, sizeof site->routine, "%s", routine ? routine : "a call");
    *known = (struct known){place, routine, index};
    return index;
}

bool sim_order_is_same_site(uint32_t first, uint32_t second)
{
    const struct order_site *const a = site_at(first), *const b = site_at(second);
    return a->stack.returns[0] == b->stack.returns[0] &&
           program_at(a->program)->inode == program_at(b->program)->inode;
}

void sim_order_note_spinning(uint32_t site)
{
    site_at(site)->spins = true;
}

bool sim_order_is_polling(const struct order_access *access)
{
    return !access->stores && access->bytes <= ORDER_FLAG_BYTES && site_at(access->site)->spins;
}

enum sim_finding sim_order_finding(const struct order_access *first,
                                   const struct order_access *second)
{
    return sim_order_is_polling(first) || sim_order_is_polling(second) ? SIM_FINDING_POLLING
                                                                       : SIM_FINDING_RACE;
}

bool sim_order_is_recent(const struct order_access *first, const struct order_access *second)
{
    static uint64_t recent[RECENT_RACES];
    const uint32_t race[] = {first->site, second->site, second->address};
    const uint64_t key = sim_hash(0, race, sizeof race);
    const bool found = recent[key % RECENT_RACES] == key;
    recent[key % RECENT_RACES] = key;
    return found;
}

/* Gives the `pid` by which markup names a program, and returns what must come before that. */
static struct sim_string say_program(uint32_t index, int *pid)
{
    const struct order_program *const program = program_at(index);
    if (program->host_pid || program->inode == program_at(sim_order.program)->inode) {
        *pid = program->host_pid ? program->host_pid : getpid();
        return sim_format("%s", "");
    }
    *pid = SIM_MARKUP_FIRST_FILE + (int)(program->inode % SIM_MARKUP_FIRST_FILE);
    return sim_format(SIM_MARKUP("file %d 0 %.*s"), *pid, ORDER_PATH_BYTES, program->path);
}

static void print_place(FILE *out, const struct order_access *access, order_namer *name)
{
    if (access->address - SIM_DRAM_ADDRESS < SIM_DRAM_BYTES) {
        fprintf(out, "0x%" PRIx32 ", in DRAM", access->address);
        return;
    }
    const uint32_t offset = access->address % SIM_WINDOW_BYTES;
    const unsigned owner =
        order_actor_of((access->address >> SIM_CHIP_WINDOW_BITS) - SIM_CHIP_FIRST_ID);
    int pid, pe;
    if (offset >= SIM_GLOBALS_AT && offset < SIM_STACK_AT) {
        fputs(say_program(order_actor(owner)->program, &pid).text, out);
        fprintf(out, SIM_MARKUP("variable %d 0x%" PRIx32 " %" PRIu32), pid, offset, access->bytes);
    } else {
        fprintf(out, "0x%" PRIx32, offset);
    }
    fprintf(out, ", on %s", name(owner, &pe).text);
}

static void print_party(FILE *out, const struct order_access *access, order_namer *name)
{
    const struct order_site *const site = site_at(access->site);
    int pid, pe;
    const struct sim_string owner = name(order_owner_of(access->actor), &pe);
    fputs("\n  ", out);
    if (access->actor >= ORDER_FIRST_CHANNEL)
        fprintf(out, "DMA channel %u of ",
                (access->actor - ORDER_FIRST_CHANNEL) % SIM_DMA_CHANNELS);
    fprintf(out, "%s %s it: %.*s at %s", owner.text, access->stores ? "writes" : "reads",
            (int)sizeof site->routine, site->routine, say_program(site->program, &pid).text);
    if (site->stack.returns[1] && pe >= 0)
        fprintf(out, SIM_MARKUP("callers %d %#" PRIxPTR " %d"), pid, (uintptr_t)&site->stack, pe);
    else if (site->stack.returns[1])
        fprintf(out, SIM_MARKUP("callers %d %#" PRIxPTR " access by %s"), pid,
                (uintptr_t)&site->stack, owner.text);
    fprintf(out, SIM_MARKUP("site %d %#" PRIx64), pid, site->stack.returns[0]);
}

void sim_order_describe(char text[SIM_REPORT_BYTES], const struct order_access *first,
                        const struct order_access *second, order_namer *name, const char *cure)
{
    snprintf(text, SIM_REPORT_BYTES, "data race");
    FILE *const out = fmemopen(text, SIM_REPORT_BYTES, "a");
    if (!out)
        return;
    fputs(": ", out);
    print_place(out, second, name);
    print_party(out, first, name);
    print_party(out, second, name);
    if (first->actor >= ORDER_FIRST_CHANNEL)
        cure = "the transfer may not be over: missing e_dma_wait, or a barrier or flag after that";
    fprintf(out, "\n  %s", cure);
    if (sim_order_finding(first, second) == SIM_FINDING_POLLING)
        fputs(
            "\n  if the load polls a flag, make it volatile, or allow it with --check polling=off",
            out);
    fclose(out);
}
