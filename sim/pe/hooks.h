/*
 * The hooks through which the library calls tools: at each API call, and at each operation of the
 * port. A tool defines a struct sim_tool and has a line in sim/tools/table.c. Any hook may be null.
 */
#ifndef SIM_PE_HOOKS_H
#define SIM_PE_HOOKS_H

#include <stdbool.h>

#include "sim/abi/event.h"

struct sim_block;
struct sim_wait;

enum sim_access_kind {
    SIM_ACCESS_PUT,  /* local -> (pe, offset) */
    SIM_ACCESS_GET,  /* (pe, offset) -> local */
    SIM_ACCESS_COPY, /* (from_pe, from_offset) -> (pe, offset), in a collective */
    SIM_ACCESS_TESTSET,
    SIM_ACCESS_RELEASE,
};

/* One remote access. The call that it serves is sim_call.event. */
struct sim_access {
    enum sim_access_kind kind;
    uintptr_t ctx; /* SIM_CTX_LIBRARY unless it is the payload of the user's put or get */
    int pe, from_pe;
    uint64_t offset, from_offset;
    void *local;
    size_t bytes;
};

enum sim_block_change {
    SIM_BLOCK_ADDED,
    SIM_BLOCK_RESIZED,
    SIM_BLOCK_NAMED,
    SIM_BLOCK_FREED,
    SIM_BLOCK_FORGOTTEN, /* its record is about to go */
};

struct sim_tool {
    /* Only in a fork server, which has no window yet: does once what each PE would do later. */
    void (*before_forks)(void);
    /* Before main, with the window mapped. The other hooks are used only if it returns true. */
    bool (*start)(void);
    /* When the process exits by itself. */
    void (*stop)(void);
    /* In a thread that is ending the process early, and will wait for no other PE. */
    void (*quit)(void);
    /* Last, and also when the daemon ends the process: then it runs in a signal handler. */
    void (*before_exit)(void);

    /* Around each API call. Ends come in the reverse order of begins. */
    void (*begin)(const struct sim_event *event);
    void (*end)(const struct sim_event *event);
    /* Without this, a valid transfer may take a fast path, which makes no event. */
    bool needs_every_event;
    bool needs_tree_collectives; /* the chip's algorithms, and not the shared-memory ones */
    bool needs_one_cpu;          /* the library acts as if on one CPU, whatever the machine */

    /* At the port. One that returns true has taken the work over. */
    bool (*access)(const struct sim_access *access);
    bool (*defer)(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                  size_t job_bytes);
    void (*quiet)(uintptr_t ctx, int pe); /* pe is -1 for all */
    void (*fence)(uintptr_t ctx);
    bool (*wait)(const struct sim_wait *wait);
    bool (*idle)(void); /* a poll has found nothing */

    /* After a change to a block of the heap, with the mutex of sim/memory/blocks.c held. */
    void (*block_changed)(enum sim_block_change change, struct sim_block *block, size_t old_bytes);
};

enum {
    SIM_MAX_TOOLS = 16
};

/* Defined in sim/tools/table.c. A null entry is skipped. */
extern const struct sim_tool *const sim_tools[SIM_MAX_TOOLS];

/* What the tools that started ask of the library, taken together. */
struct sim_needs {
    bool events, every_event, port, tree_collectives, one_cpu;
};
struct sim_needs sim_hooks_needs(void);

void sim_hooks_before_forks(void);
void sim_hooks_start(void);
void sim_hooks_stop(void);

/* Each of these runs the hook of that name in every tool that started. */
void sim_hooks_begin(const struct sim_event *event);
void sim_hooks_end(const struct sim_event *event);
bool sim_hooks_access(const struct sim_access *access);
bool sim_hooks_defer(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                     size_t job_bytes);
void sim_hooks_quiet(uintptr_t ctx, int pe);
void sim_hooks_fence(uintptr_t ctx);
bool sim_hooks_wait(const struct sim_wait *wait);
bool sim_hooks_idle(void);
void sim_hooks_quit(void);
void sim_hooks_before_exit(void);
void sim_hooks_block_changed(enum sim_block_change change, struct sim_block *block,
                             size_t old_bytes);

#endif
