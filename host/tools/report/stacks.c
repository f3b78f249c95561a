#include "host/tools/report/stacks.h"

#include <stdlib.h>
#include <string.h>

#include "host/tools/report/frames.h"
#include "host/tools/report/table.h"
#include "host/util/process.h"
#include "host/util/util.h"
#include "sim/util/hash.h"
#include "sim/util/proc.h"

enum {
    PATIENCE_SECONDS = 2 /* for tracing; a large job has more threads than that allows */
};

/* Whose a stack is, and how many lines make it worth showing. */
struct use {
    uint32_t pe;
    const char *origin;
    size_t fewest_lines;
};

/* Of the files' own addresses, which all PEs have in common. */
static uint64_t hash_of(struct report_symbols *symbols, pid_t pid, const struct report_trace *trace)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < trace->count; i++) {
        uint64_t frame[] = {trace->addresses[i], 0};
        frame[1] = (uintptr_t)report_locate(symbols, pid, frame);
        hash = sim_hash(hash, frame, sizeof frame);
    }
    return hash;
}

/* Joins a stack with the same hash or text, or if there is a text, starts one. Frees the text. */
static bool share(struct report_stacks *stacks, struct use use, uint64_t hash, char *text)
{
    struct report_shared_stack *stack = stacks->list, *const end = stack + stacks->count;
    while (stack < end && !(strcmp(stack->origin, use.origin) == 0 &&
                            (text ? strcmp(stack->text, text) == 0 : stack->hash == hash)))
        stack++;
    if (stack == end && !text)
        return false;
    if (stack == end && stacks->count < REPORT_MOST_STACKS) {
        stacks->count++;
        *stack = (struct report_shared_stack){.hash = hash, .text = text};
        snprintf(stack->origin, sizeof stack->origin, "%s", use.origin);
    } else {
        free(text);
    }
    if (!*use.origin)
        sim_pes_add(stack < stacks->list + stacks->count ? &stack->pes : &stacks->unshown, use.pe);
    return true;
}

static void add(struct report_stacks *stacks, pid_t pid, const struct report_trace *trace,
                struct use use)
{
    const uint64_t hash = hash_of(stacks->symbols, pid, trace);
    if (share(stacks, use, hash, NULL))
        return;
    char *text = NULL;
    size_t length;
    FILE *stream = host_check_memory(open_memstream(&text, &length));
    const size_t lines = report_frames_print(stream, stacks->symbols, pid, trace, *use.origin);
    fclose(stream);
    if (lines >= use.fewest_lines)
        share(stacks, use, hash, text);
    else
        free(text);
}

void report_stacks_add_call(struct report_stacks *stacks, pid_t pid,
                            const struct report_trace *trace, uint32_t pe)
{
    add(stacks, pid, trace, (struct use){pe, "", 2});
}

void report_stacks_add_origin(struct report_stacks *stacks, pid_t pid,
                              const struct report_trace *trace, const char *origin)
{
    add(stacks, pid, trace, (struct use){0, origin, 2});
}

bool report_stacks_trace(struct report_stacks *stacks, pid_t thread, uint32_t pe,
                         struct report_trace *trace)
{
    if (stacks->deadline == 0)
        stacks->deadline = time(NULL) + PATIENCE_SECONDS;
    if (time(NULL) > stacks->deadline) {
        sim_pes_add(&stacks->unshown, pe);
        return false;
    }
    const char *failure = report_trace_thread(trace, stacks->symbols, thread, 0);
    if (failure)
        share(stacks, (struct use){pe, "", 0}, 0, host_format("    no stack: %s\n", failure));
    return !failure;
}

/* A call from `main` needs no tracing. */
void report_stacks_trace_call(struct report_stacks *stacks, pid_t pid, pid_t thread, uint32_t pe,
                              uint64_t site, const char *routine)
{
    struct report_trace trace = {.count = 1, .addresses = {site - 1}};
    if (!report_frame_is_outermost(stacks->symbols, thread, site - 1)) {
        const struct sim_proc_status status = host_process_untraced(thread);
        if (status.process != pid || status.tracer ||
            !report_stacks_trace(stacks, thread, pe, &trace))
            return;
    }
    if (report_trace_from_call(&trace, stacks->symbols, thread, site, routine))
        report_stacks_add_call(stacks, thread, &trace, pe);
}

void report_stacks_add_thread(struct report_stacks *stacks, pid_t thread,
                              const struct report_trace *trace, uint32_t pe)
{
    add(stacks, thread, trace, (struct use){pe, "", 0});
}

void report_stacks_finish(FILE *out, struct report_stacks *stacks)
{
    for (size_t i = 0; i < stacks->count; i++) {
        struct report_shared_stack *stack = &stacks->list[i];
        if (*stack->origin)
            fprintf(out, "  stack of the %s:\n%s", stack->origin, stack->text);
        else
            fprintf(out, "  stack of %s:\n%s", report_say_pes(&stack->pes).text, stack->text);
        free(stack->text);
    }
    if (sim_pes_count(&stacks->unshown))
        fprintf(out, "  not shown: the stacks of %s\n", sim_pes_format(&stacks->unshown).text);
    stacks->count = 0;
}
