/*
 * What hangs on the two seams in a core's process. A feature is a file that defines one of these
 * and a line in the table of sim/pe/hooks.c. Any hook may be null.
 */
#ifndef SIM_PE_HOOKS_H
#define SIM_PE_HOOKS_H

#include <stdbool.h>

#include "sim/abi/event.h"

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

struct sim_tool {
    /* Before main, with the window mapped. The other hooks are used only if it returns true. */
    bool (*start)(void);
    /* When the process exits by itself. */
    void (*stop)(void);

    /* Above the core. Ends come in the reverse order of begins. */
    void (*begin)(const struct sim_event *event);
    void (*end)(const struct sim_event *event);
    /* Without this, transfers that lie plainly within live memory may come with no event. */
    bool needs_every_event;

    /* Below the core. One that returns true has taken the work over. */
    bool (*access)(const struct sim_access *access);
    bool (*defer)(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                  size_t job_bytes);
    void (*complete)(uintptr_t ctx, int pe); /* pe is -1 for all */
    void (*order)(uintptr_t ctx);
    bool (*wait)(const struct sim_wait *wait);
    bool (*idle)(void);
};

void sim_hooks_start(void);
void sim_hooks_stop(void);

/* Each of these runs the hook of that name in every feature that started. */
void sim_hooks_begin(const struct sim_event *event);
void sim_hooks_end(const struct sim_event *event);
bool sim_hooks_access(const struct sim_access *access);
bool sim_hooks_defer(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                     size_t job_bytes);
void sim_hooks_complete(uintptr_t ctx, int pe);
void sim_hooks_order(uintptr_t ctx);
bool sim_hooks_wait(const struct sim_wait *wait);
bool sim_hooks_idle(void);

#endif
