#include "host/tools/report/running.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "host/tools/report/stack.h"
#include "host/tools/report/threads.h"

enum {
    MOST_STACKS = 8,
    MOST_THREADS = 16,
    PATIENCE_SECONDS = 2
};

struct stacks {
    size_t count;
    struct {
        char *text;
        struct sim_pes pes;
    } kinds[MOST_STACKS];
    struct sim_pes unshown;
};

static void add_stack(struct stacks *stacks, struct report_symbols *symbols, uint32_t pe,
                      pid_t thread)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return;
    report_stack(stream, symbols, thread, 0);
    fclose(stream);

    size_t kind = 0;
    while (kind < stacks->count && strcmp(stacks->kinds[kind].text, text) != 0)
        kind++;
    if (kind == stacks->count && kind < MOST_STACKS)
        stacks->kinds[stacks->count++].text = text;
    else
        free(text);
    sim_pes_add(kind < MOST_STACKS ? &stacks->kinds[kind].pes : &stacks->unshown, pe);
}

static bool is_waiting(const struct report_snapshot *snapshot, pid_t thread)
{
    for (size_t i = 0; i < snapshot->count; i++)
        if (snapshot->waits[i].record.thread == thread)
            return true;
    return false;
}

void report_running(FILE *out, const struct report_snapshot *snapshot,
                    const struct sim_pes *running)
{
    struct stacks stacks = {0};
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    for (uint32_t pe = 0; pe < snapshot->job->group.pes; pe++) {
        if (!sim_pes_has(running, pe))
            continue;
        if (time(NULL) > deadline) {
            sim_pes_add(&stacks.unshown, pe);
            continue;
        }
        pid_t threads[MOST_THREADS];
        const size_t count = report_list_threads(snapshot->job, pe, threads, MOST_THREADS);
        for (size_t i = 0; i < count; i++)
            if (!is_waiting(snapshot, threads[i]))
                add_stack(&stacks, snapshot->symbols, pe, threads[i]);
    }

    for (size_t kind = 0; kind < stacks.count; kind++) {
        fprintf(out, "  stack of %s:\n%s", sim_pes_format(&stacks.kinds[kind].pes).text,
                stacks.kinds[kind].text);
        free(stacks.kinds[kind].text);
    }
    if (sim_pes_count(&stacks.unshown))
        fprintf(out, "  not shown: the stacks of %s\n", sim_pes_format(&stacks.unshown).text);
}
