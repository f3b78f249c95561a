/* The parts of the simulator's port that are off the fast path. */
#include "libshmem/port/port.h"

pthread_mutex_t port_tables_mutex = PTHREAD_MUTEX_INITIALIZER;

void port_tapped_transfer(enum sim_access_kind kind, uintptr_t ctx, int pe, port_offset offset,
                          const void *local, size_t bytes)
{
    sim_perform_tapped(&(struct sim_access){.kind = kind,
                                            .ctx = ctx,
                                            .pe = pe,
                                            .offset = offset,
                                            .local = (void *)local,
                                            .bytes = bytes});
}

/* Taps see these, and cannot take them over. */
void port_tapped_lock_word(enum sim_access_kind kind, int pe)
{
    sim_features_access(&(struct sim_access){.kind = kind, .pe = pe, .bytes = sizeof(uint32_t)});
}
