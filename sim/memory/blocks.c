#include "sim/memory/blocks.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/memory/tree.h"
#include "sim/pe/core_file.h"
#include "sim/pe/hooks.h"
#include "sim/pe/journal.h"
#include "sim/pe/stack.h"

struct sim_span sim_recent_blocks[SIM_RECENT_BLOCKS];

static struct sim_span trusted;
static void *blocks;
static struct sim_block *latest; /* that was found; one call looks a block up several times */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int by_address(const void *a, const void *b)
{
    const uintptr_t first = ((const struct sim_block *)a)->address;
    const uintptr_t second = ((const struct sim_block *)b)->address;
    return (first > second) - (first < second);
}

/* The search passes the nearest block on its way down, and stops at one that has the address. */
static int note_nearest(const void *address, const void *item)
{
    const struct sim_block *const block = item;
    if ((uintptr_t)address < block->address)
        return -1;
    latest = (struct sim_block *)block;
    return (uintptr_t)address - block->address >= block->bytes;
}

static struct sim_block *at_or_below(uintptr_t address)
{
    if (!latest || address - latest->address >= latest->bytes) {
        latest = NULL;
        (void)tfind((const void *)address, &blocks, note_nearest);
    }
    return latest;
}

static void set_recent(size_t index, struct sim_span span)
{
    __atomic_store_n(&sim_recent_blocks[index].address, span.address, __ATOMIC_RELAXED);
    __atomic_store_n(&sim_recent_blocks[index].bytes, span.bytes, __ATOMIC_RELAXED);
}

/* When a live block ends or shrinks. */
static void forget_recent(void)
{
    for (size_t i = 0; i < SIM_RECENT_BLOCKS; i++)
        set_recent(i, trusted);
}

static void forget(void *item)
{
    struct sim_block *const block = item;
    if (!block->freed_at)
        sim_hooks_block_changed(SIM_BLOCK_FREED, block, 0);
    sim_hooks_block_changed(SIM_BLOCK_FORGOTTEN, block, 0);
    latest = NULL;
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
    const struct sim_block block = {.address = (uintptr_t)address,
                                    .bytes = bytes,
                                    .allocated_at = sim_call_site(),
                                    .allocation = sim_stack_capture(sim_call_site())};
    pthread_mutex_lock(&mutex);
    struct sim_block *const resized = make_room(block.address, bytes);
    if (resized) {
        const size_t old_bytes = resized->bytes;
        resized->bytes = bytes;
        sim_hooks_block_changed(SIM_BLOCK_RESIZED, resized, old_bytes);
        resized->allocated_at = block.allocated_at;
        resized->allocation = block.allocation;
        sim_journal_block(resized);
        forget_recent();
    } else {
        struct sim_block *const added =
            sim_tree_add_copy(&blocks, &block, sizeof block, by_address);
        sim_hooks_block_changed(SIM_BLOCK_ADDED, added, 0);
        sim_journal_block(added);
    }
    sim_core_file_cover(block.address + bytes);
    pthread_mutex_unlock(&mutex);
}

void sim_blocks_retire(const void *address)
{
    const struct sim_stack *const stack = sim_stack_capture(sim_call_site());
    pthread_mutex_lock(&mutex);
    struct sim_block *const block = at_or_below((uintptr_t)address);
    if (block) {
        block->freed_at = sim_call_site();
        block->release = stack;
        sim_hooks_block_changed(SIM_BLOCK_FREED, block, 0);
    }
    forget_recent();
    pthread_mutex_unlock(&mutex);
}

void sim_blocks_clear(void)
{
    pthread_mutex_lock(&mutex);
    tdestroy(blocks, forget);
    blocks = NULL;
    forget_recent();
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
        sim_hooks_block_changed(SIM_BLOCK_NAMED, block, 0);
    }
    pthread_mutex_unlock(&mutex);
}

bool sim_blocks_hold(const volatile void *address, size_t bytes)
{
    if (sim_blocks_hold_recently(address, bytes, false))
        return true;
    pthread_mutex_lock(&mutex);
    const struct sim_block *const block = at_or_below((uintptr_t)address);
    const bool held = block && !block->freed_at &&
                      size_fits((uintptr_t)address - block->address, bytes, block->bytes);
    for (size_t i = SIM_RECENT_BLOCKS; held && i-- > 0;)
        set_recent(i, i > 0 ? sim_recent_blocks[i - 1]
                            : (struct sim_span){block->address, block->bytes});
    pthread_mutex_unlock(&mutex);
    return held;
}

void sim_blocks_trust(struct sim_span span)
{
    trusted = span;
    forget_recent();
}
