#include "sim/blocks.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/atomic.h"
#include "sim/check/memcheck.h"
#include "sim/tree.h"

SIM_THREAD_LOCAL struct sim_recent_blocks sim_recent_blocks;
uint32_t sim_blocks_epoch; /* changes when a live block ends or shrinks */

static void *blocks;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int by_address(const void *a, const void *b)
{
    const uintptr_t first = ((const struct sim_block *)a)->address;
    const uintptr_t second = ((const struct sim_block *)b)->address;
    return (first > second) - (first < second);
}

static struct sim_block *at_or_below(uintptr_t address)
{
    struct sim_block key;
    key.address = address;
    return sim_tree_at_or_before(&blocks, &key, by_address);
}

static void forget(void *item)
{
    struct sim_block *const block = item;
    if (!block->freed_at)
        sim_memcheck_retire(block);
    sim_memcheck_forget(block);
    free(block);
}

/* Forgets the freed blocks that overlap these bytes; returns the live one there, if any. */
static struct sim_block *make_room(uintptr_t address, size_t bytes)
{
    struct sim_block *block;
    while ((block = at_or_below(address + bytes - 1)) && block->address + block->bytes > address) {
        if (!block->freed_at)
            return block;
        tdelete(block, &blocks, by_address);
        forget(block);
    }
    return NULL;
}

void sim_blocks_add(const void *address, size_t bytes)
{
    const struct sim_block block = {
        .address = (uintptr_t)address, .bytes = bytes, .allocated_at = sim_call_site()};
    pthread_mutex_lock(&mutex);
    struct sim_block *const resized = make_room(block.address, bytes);
    if (resized) {
        const size_t old_bytes = resized->bytes;
        resized->bytes = bytes;
        sim_memcheck_resize(resized, old_bytes);
        resized->allocated_at = block.allocated_at;
        sim_add(&sim_blocks_epoch, 1);
    } else {
        sim_tree_add_copy(&blocks, &block, sizeof block, by_address);
        sim_memcheck_add(&block);
    }
    pthread_mutex_unlock(&mutex);
}

void sim_blocks_retire(const void *address)
{
    pthread_mutex_lock(&mutex);
    struct sim_block *const block = at_or_below((uintptr_t)address);
    if (block) {
        block->freed_at = sim_call_site();
        sim_memcheck_retire(block);
    }
    sim_add(&sim_blocks_epoch, 1);
    pthread_mutex_unlock(&mutex);
}

void sim_blocks_clear(void)
{
    pthread_mutex_lock(&mutex);
    tdestroy(blocks, forget);
    blocks = NULL;
    sim_add(&sim_blocks_epoch, 1);
    pthread_mutex_unlock(&mutex);
}

bool sim_blocks_find(const volatile void *address, struct sim_block *block)
{
    pthread_mutex_lock(&mutex);
    const struct sim_block *const found = at_or_below((uintptr_t)address);
    if (found)
        *block = *found;
    pthread_mutex_unlock(&mutex);
    return found != NULL;
}

void sim_blocks_set_name(const void *address, const char *name)
{
    pthread_mutex_lock(&mutex);
    struct sim_block *const block = at_or_below((uintptr_t)address);
    if (block) {
        snprintf(block->name, sizeof block->name, "%s", name);
        sim_memcheck_name(block);
    }
    pthread_mutex_unlock(&mutex);
}

bool sim_blocks_search_live(const volatile void *address, size_t bytes)
{
    struct sim_recent_blocks *const recent = &sim_recent_blocks;
    const size_t last = sizeof recent->spans / sizeof recent->spans[0] - 1;
    const uint32_t epoch = sim_load(&sim_blocks_epoch);
    if (recent->epoch != epoch)
        *recent = (struct sim_recent_blocks){.epoch = epoch};

    size_t at = 0;
    while (at < last && (uintptr_t)address - recent->spans[at].address >= recent->spans[at].bytes)
        at++;
    struct sim_span span = recent->spans[at];
    if ((uintptr_t)address - span.address >= span.bytes) {
        struct sim_block block;
        if (!sim_blocks_find(address, &block) || block.freed_at)
            return false;
        span = (struct sim_span){block.address, block.bytes};
    }
    for (; at > 0; at--)
        recent->spans[at] = recent->spans[at - 1];
    recent->spans[0] = span;
    return size_fits((uintptr_t)address - span.address, bytes, span.bytes);
}
