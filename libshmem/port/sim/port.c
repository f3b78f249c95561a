/* The parts of the simulator's port that are off the fast path. */
#include "libshmem/port/port.h"

pthread_mutex_t port_tables_mutex = PTHREAD_MUTEX_INITIALIZER;

void port_hooked_transfer(enum sim_access_kind kind, uintptr_t ctx, int pe, port_offset offset,
                          const void *local, size_t bytes)
{
    sim_perform_hooked(&(struct sim_access){.kind = kind,
                                            .ctx = ctx,
                                            .pe = pe,
                                            .offset = offset,
                                            .local = (void *)local,
                                            .bytes = bytes});
}

/* Tools see these, but cannot take them over. */
void port_hooked_lock_word(enum sim_access_kind kind, int pe)
{
    sim_hooks_access(&(struct sim_access){.kind = kind, .pe = pe, .bytes = sizeof(uint32_t)});
}

uint64_t port_finish_atomic(struct sim_core *core, uint64_t offset, size_t written, uint64_t old)
{
    if (written > 0)
        sim_announce_write(core, offset, written);
    if (sim_polling.patience < 0)
        sim_polling_lose_patience();
    return old;
}

/* The round is not yet over. A longer wait needs an event, for the checks and deadlock reports. */
void port_finish_barrier(int round)
{
    struct sim_event event = {.kind = SIM_EVENT_BARRIER,
                              .team = SIM_TEAM_WORLD,
                              .set = {0, 1, sim_self.pes},
                              .set_key = SIM_WORLD_KEY};
    port_begin(&event);
    sim_call.barrier_was_interrupted = !sim_barrier_finish_world(round);
    port_end(&event, 0);
}
