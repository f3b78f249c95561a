#include "sim/chip/seed/stores.h"

#include <stdlib.h>
#include <string.h>

#include "sim/chip/exact.h"
#include "sim/pe/report.h"
#include "sim/tools/schedule/delivery.h"
#include "sim/util/size.h"

enum {
    /* Several times what a store takes on a busy mesh, and less than a host takes for a read. */
    LONGEST_FLIGHT_CYCLES = 1000,
    /* The mesh takes a copy as fast as it is made, and has room for only a few packets. */
    COPY_BYTES_IN_FLIGHT = 64,
    SAME_STATEMENT_BYTES = 128, /* of code */
};

static struct {
    struct sim_program_access store; /* of 0 bytes if none is expected */
    int target;
    bool has_source; /* the hook of the load that it copies has come */
    uint8_t *old;
    size_t room;
} expected;

static uint64_t deadline;

int sim_stores_target(uintptr_t address, size_t bytes)
{
    uint32_t slot;
    if (sim_exact_is_local(address))
        return -1;
    if (sim_exact_is_dram(address))
        return size_fits(address - SIM_DRAM_ADDRESS, bytes, SIM_DRAM_BYTES) ? sim_self.pes : -1;
    if (!sim_exact_slot_of(address, &slot) || slot == sim_self.slot ||
        !sim_chip_is_memory(sim_exact_offset(address), bytes))
        return -1;
    const int pe = sim_exact_pe_of(slot);
    return pe >= 0 ? pe : sim_self.pes + 1 + (int)slot;
}

void sim_stores_expect(const struct sim_program_access *access, bool has_source)
{
    if (access->bytes > expected.room) {
        free(expected.old);
        expected.room = 2 * access->bytes;
        expected.old = malloc(expected.room);
        if (!expected.old)
            sim_fail(SIM_EXIT_FAILURE, "out of memory for a store of %zu bytes under --seed",
                     access->bytes);
    }
    memcpy(expected.old, (const void *)access->address, access->bytes);
    expected.target = sim_stores_target(access->address, access->bytes);
    expected.has_source = has_source;
    expected.store = *access;
}

bool sim_stores_is_expecting(void)
{
    return expected.store.bytes > 0;
}

static bool is_unchanged(void)
{
    return memcmp(expected.old, (const void *)expected.store.address, expected.store.bytes) == 0;
}

bool sim_stores_withdraw_copy(const struct sim_program_access *load,
                              struct sim_program_access *store)
{
    if (expected.store.bytes != load->bytes || load->bytes == 0 || expected.has_source ||
        (load->use & SIM_USE_STORE) ||
        (uintptr_t)load->site - (uintptr_t)expected.store.site > SAME_STATEMENT_BYTES ||
        !is_unchanged())
        return false;
    *store = expected.store;
    expected.store.bytes = 0;
    return true;
}

static void post(int target, uintptr_t address, const void *data, size_t bytes)
{
    if (!sim_stores_deadline())
        deadline = sim_cycles_now() + LONGEST_FLIGHT_CYCLES;
    sim_pending_add_store(target, (void *)address, data, bytes);
}

/* The link to DRAM is slow and has deep queues, so all of a copy there may be on its way. */
void sim_stores_copy(int target, uintptr_t to, const void *from, size_t bytes)
{
    if (target == sim_self.pes || !sim_token_enter()) {
        post(target, to, from, bytes);
        return;
    }
    const size_t head = bytes - size_min(bytes, COPY_BYTES_IN_FLIGHT);
    if (head > 0)
        post(target, to, from, head);
    post(target, to + head, (const uint8_t *)from + head, bytes - head);
    while (sim_pending_exceeds(SIM_PENDING_STORES(target), COPY_BYTES_IN_FLIGHT))
        sim_pending_deliver_one(SIM_PENDING_STORES(target));
    sim_token_leave();
}

/* A store of what was there already matters only if it follows another. */
void sim_stores_settle(void)
{
    void *const place = (void *)expected.store.address;
    const size_t bytes = expected.store.bytes;
    if (bytes == 0)
        return;
    const bool matters = !is_unchanged() || sim_pending_has(SIM_PENDING_STORES(expected.target));
    expected.store.bytes = 0;
    if (!matters)
        return;
    for (size_t i = 0; i < bytes; i++) {
        const uint8_t stored = ((const uint8_t *)place)[i];
        ((uint8_t *)place)[i] = expected.old[i];
        expected.old[i] = stored;
    }
    post(expected.target, (uintptr_t)place, expected.old, bytes);
}

uint64_t sim_stores_deadline(void)
{
    if (deadline && !sim_pending_has(SIM_PENDING_STORES(-1)))
        deadline = 0;
    return deadline;
}

void sim_stores_land(int target)
{
    if (!deadline || !sim_token_enter())
        return;
    sim_delivery_complete(SIM_PENDING_STORES(target));
    sim_token_leave();
}
