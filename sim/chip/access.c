#include "sim/chip/access.h"

#include "sim/chip/count.h"
#include "sim/chip/exact.h"
#include "sim/chip/race.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/sram.h"
#include "sim/chip/twin/twin.h"
#include "sim/pe/call.h"
#include "sim/util/size.h"

enum {
    WIDEST_BYTES = 8,
    STACK_SLOT_BYTES = 4,
    SAME_STATEMENT_BYTES = 128, /* of code */
};

uint32_t epimesh_watching;

/* The last load and the last store of an aggregate, which the compiler may make by a call. */
static struct sim_program_access last_aggregates[2];

/* After the PE has attached, and before the program's constructors. */
__attribute__((constructor(102))) static void install(void)
{
    sim_seed_start();
    epimesh_watching = sim_seed_is_on || sim_counters || sim_race_is_on();
}

/* x86 passes a double, or a struct that has one, at any multiple of 4. */
static size_t alignment_of(const struct sim_program_access *access)
{
    uint32_t slot;
    const bool on_stack = sim_exact_slot_of(access->address, &slot) &&
                          sim_exact_offset(access->address) >= SIM_STACK_AT &&
                          sim_exact_offset(access->address) < SIM_STACK_END;
    return size_min(access->bytes, on_stack ? STACK_SLOT_BYTES : WIDEST_BYTES);
}

static void check_alignment(const struct sim_program_access *access)
{
    const size_t alignment = size_min(access->bytes, WIDEST_BYTES);
    if (access->address % alignment == 0 || access->address % alignment_of(access) == 0 ||
        sim_twin_is_aligned(access->address, alignment))
        return;
    const char *const shifted = sim_twin_may_align(access->address);
    if (shifted) {
        sim_finding(SIM_FINDING_STRUCT_LAYOUT,
                    "%s has a %s of %zu bytes at %s, and their address 0x%zx is misaligned here\n"
                    "  the chip faults, unless they are in a struct such as %s, which it lays out "
                    "otherwise\n"
                    "  give ALIGN(8) to that struct and to the array that is cast",
                    sim_say_pe(sim_self.pe).text, access->routine, access->bytes,
                    sim_say_site(access->site).text, access->address, sim_say_text(shifted).text);
        return;
    }
    sim_finding(
        SIM_FINDING_MISALIGNED_ACCESS,
        "misuse: %s in a %s at %s\n"
        "  the %zu bytes at 0x%zx are misaligned: the chip faults unless their address is a "
        "multiple of %zu\n"
        "  use memcpy or a packed struct, or give the buffer ALIGN(8)",
        sim_say_pe(sim_self.pe).text, access->routine, sim_say_site(access->site).text,
        access->bytes, access->address, alignment);
}

static void count(const struct sim_program_access *access)
{
    if (!sim_exact_is_remote(access->address))
        return;
    /* An interrupt handler, or a function that the library calls back, may be inside a call. */
    const struct sim_call call = sim_call;
    sim_call_enter(access->routine, access->site);
    struct sim_count count = sim_count_begin(false);
    const bool stores = access->use & SIM_USE_STORE;
    sim_exact_count_copy(&count, SIM_TRAFFIC_PAYLOAD, stores ? access->address : 0,
                         stores ? 0 : access->address, access->bytes);
    sim_count_end(&count);
    sim_call = call;
}

void sim_access_see(const struct sim_program_access *access)
{
    if (sim_seed_is_on) /* first, as other cores may run here */
        sim_seed_access(access);
    if (access->use & SIM_USE_ALIGNED)
        check_alignment(access);
    else
        last_aggregates[access->use & SIM_USE_STORE] = *access;
    if (sim_counters)
        count(access);
    sim_race_access(access);
}

void sim_access_see_call(const char *routine, uintptr_t address, size_t bytes, unsigned use,
                         const void *site)
{
    if (bytes == 0 || !sim_sram_is_program_code(site))
        return;
    struct sim_program_access *const last = &last_aggregates[use & SIM_USE_STORE];
    if (last->address != address || last->bytes != bytes ||
        (uintptr_t)site - (uintptr_t)last->site > SAME_STATEMENT_BYTES)
        sim_access_see(
            &(struct sim_program_access){address, bytes, use | SIM_USE_CALL, routine, site});
    last->bytes = 0;
}
