/*
 * Copies go upwards, and touch each word of shared memory once, as on the board. memcpy may store a
 * flag before the data in front of it, or store it again after a core has cleared it.
 */
#include "host/sdk/hal/hal.h"
#include "sim/util/atomic.h"

static size_t widest_step(const uint8_t *shared, size_t bytes)
{
    size_t step = sizeof(uint64_t);
    while (step > bytes || !sim_is_aligned(shared, step))
        step /= 2;
    return step;
}

void hal_copy_in(void *to, const void *shared, size_t bytes)
{
    for (size_t at = 0, step = 0; at < bytes; at += step) {
        step = widest_step((const uint8_t *)shared + at, bytes - at);
        sim_move((uint8_t *)to + at, (const uint8_t *)shared + at, step);
    }
}

void hal_copy_out(void *shared, const void *from, size_t bytes)
{
    for (size_t at = 0, step = 0; at < bytes; at += step) {
        step = widest_step((uint8_t *)shared + at, bytes - at);
        sim_move((uint8_t *)shared + at, (const uint8_t *)from + at, step);
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* no later flag or load passes these stores */
}
