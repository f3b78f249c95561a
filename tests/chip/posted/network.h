/*
 * A seeded mesh that orders accesses no more than the chip does. A write to another PE travels for
 * a while, in pieces of at most 8 bytes. It stays behind earlier writes from the same PE to the
 * same PE, and behind nothing else. Reads and TESTSET arrive at once, so they overtake writes.
 * Each PE has a DMA channel, which makes such writes or reads while the PE goes on.
 *
 * PEs are coroutines, and each has its own copy of the program's globals.
 */
#ifndef POSTED_NETWORK_H
#define POSTED_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NETWORK_MOST_PES = 8
};

/* Runs `program` on each PE, with the globals as they are now. Exits with 1 if it never ends. */
void network_run(void (*program)(void), int pes, uint64_t seed);

int network_my_pe(void);
int network_pe_count(void);
bool network_holds(const void *address);

/* Other PEs may run, and writes may land, in each of these. */
void network_write(int pe, volatile void *global, const void *from, size_t bytes);
void network_read(int pe, void *to, const void *global, size_t bytes);
bool network_testset(int pe);
void network_release(int pe);
/* False if the channel is busy, or `pe` is the caller. Awaiting it says nothing of arrival. */
bool network_start_dma(int pe, bool writes, void *to, const void *from, size_t bytes);
void network_await_dma(void);
void network_yield(void);

#endif
