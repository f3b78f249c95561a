/* trace.json, as Trace Events: each PE is a track, a call a slice, a transfer an arrow. */
#include <stdlib.h>

#include "host/tools/profile/formats.h"
#include "host/util/util.h"

enum {
    VERSION = 1,
    THREAD_STRIDE = 2 * SIM_MAX_PES,
    MOST_THREADS = INT32_MAX / THREAD_STRIDE
};

struct trace {
    struct host_json json;
    const struct host_totals *totals;
    uint32_t arrows;
};

/* Viewers take thread 0 for the idle task. */
static uint32_t track_of(uint32_t node, uint32_t thread)
{
    return 1 + node + thread % MOST_THREADS * THREAD_STRIDE;
}

/* The caller may add members, and then ends it. */
static struct host_json *open_event(struct trace *trace, const char *phase, const char *name,
                                    uint32_t track, uint64_t ns)
{
    const uint64_t zero = trace->totals->subject->begin_ns;
    struct host_json *json = &trace->json;
    host_json_object(json, NULL);
    host_json_string(json, "ph", phase);
    host_json_string(json, "name", name);
    host_json_number(json, "pid", 1);
    host_json_number(json, "tid", track);
    host_json_thousandths(json, "ts", ns > zero ? ns - zero : 0);
    return json;
}

static void write_name(struct trace *trace, const char *kind, uint32_t track, const char *name)
{
    struct host_json *json = open_event(trace, "M", kind, track, 0);
    host_json_object(json, "args");
    host_json_string(json, "name", name);
    host_json_end(json);
    host_json_end(json);
}

static void name_track(struct trace *trace, uint32_t node, uint32_t thread)
{
    char *name =
        thread ? host_format("PE %u, thread %u", node, thread) : host_format("PE %u", node);
    write_name(trace, "thread_name", track_of(node, thread), name);
    free(name);
    struct host_json *json = open_event(trace, "M", "thread_sort_index", track_of(node, thread), 0);
    host_json_object(json, "args");
    host_json_number(json, "sort_index", node);
    host_json_end(json);
    host_json_end(json);
}

/* An arrow needs a slice at each end, so the core that made no call gets an empty one. */
static void write_arrow_end(struct trace *trace, bool is_head, uint32_t track, bool needs_slice,
                            uint64_t ns)
{
    struct host_json *json = &trace->json;
    if (needs_slice) {
        open_event(trace, "X", is_head ? "written" : "read", track, ns);
        host_json_string(json, "cat", "transfer");
        host_json_number(json, "dur", 0);
        host_json_end(json);
    }
    open_event(trace, is_head ? "f" : "s", "transfer", track, ns);
    host_json_string(json, "cat", "transfer");
    host_json_number(json, "id", trace->arrows);
    if (is_head)
        host_json_string(json, "bp", "e");
    host_json_end(json);
}

static void write_arrow(struct trace *trace, uint32_t pe, const struct sim_counters_call *call,
                        uint32_t from, uint32_t to, uint64_t end_ns)
{
    trace->arrows++;
    write_arrow_end(trace, false, track_of(from, from == pe ? call->thread : 0), from != pe,
                    call->begin_ns);
    write_arrow_end(trace, true, track_of(to, to == pe ? call->thread : 0), to != pe,
                    call->begin_ns + (end_ns - call->begin_ns) / 2);
}

/* Returns when it ended. */
static uint64_t write_call(struct trace *trace, uint32_t pe, const struct sim_counters_call *call,
                           const struct host_line *line)
{
    const struct host_totals *totals = trace->totals;
    const bool returned = call->end_ns >= call->begin_ns;
    const uint64_t end_ns = returned ? call->end_ns : totals->subject->end_ns;
    const uint32_t from = host_totals_node(totals, call->path.from);
    const uint32_t to = host_totals_node(totals, call->path.to);
    const bool on_mesh = call->bytes > 0 && from < totals->node_count && to < totals->node_count;

    struct host_json *json =
        open_event(trace, "X", line->routine, track_of(pe, call->thread), call->begin_ns);
    host_json_thousandths(json, "dur", end_ns - call->begin_ns);
    host_json_string(json, "cat", "call");
    host_json_object(json, "args");
    host_json_string(json, "place", line->place);
    if (call->bytes > 0)
        host_json_number(json, "bytes", call->bytes);
    if (on_mesh) {
        host_json_number(json, "from", from);
        host_json_number(json, "to", to);
    }
    if (!returned)
        host_json_bool(json, "unfinished", true);
    host_json_end(json);
    host_json_end(json);
    if (on_mesh && from != to)
        write_arrow(trace, pe, call, from, to, end_ns);
    return end_ns;
}

static void write_track(void *argument, uint32_t pe, const struct sim_counters *counters,
                        struct host_line *const lines[SIM_COUNTERS_SITES])
{
    struct trace *trace = argument;
    const struct host_subject *subject = trace->totals->subject;
    uint64_t last_ns = 0;
    uint32_t threads = 1;
    for (uint32_t i = 0; i < counters->call_count && i < subject->call_limit; i++) {
        const struct sim_counters_call copy = counters->calls[i], *call = &copy;
        if (call->begin_ns < subject->begin_ns || call->begin_ns > subject->end_ns ||
            call->site >= SIM_COUNTERS_SITES || call->thread >= subject->call_limit)
            continue;
        while (threads <= call->thread)
            name_track(trace, pe, threads++);
        last_ns = write_call(trace, pe, call, lines[call->site]);
    }
    if (counters->call_count > subject->call_limit) {
        struct host_json *json = open_event(trace, "i", "the trace stops here; the counts do not",
                                            track_of(pe, 0), last_ns);
        host_json_string(json, "s", "t");
        host_json_end(json);
    }
}

static bool write_trace(FILE *out, struct host_totals *totals)
{
    /* The mark has opened the file's object, and its otherData. */
    struct trace trace = {.json = {.out = out, .depth = 2}, .totals = totals};
    struct host_json *json = &trace.json;
    host_json_number(json, "version", VERSION);
    host_json_number(json, "calls_per_pe", totals->subject->call_limit);
    host_json_bool(json, "truncated", totals->trace_is_cut);
    host_json_string(json, "clock", "this machine's, which says nothing of the chip's time");
    host_json_end(json);
    host_json_string(json, "displayTimeUnit", "ns");
    host_json_array(json, "traceEvents");
    json->compact = true;
    write_name(&trace, "process_name", 1, "mesh");
    for (uint32_t pe = 0; pe < totals->subject->group.pes; pe++)
        name_track(&trace, pe, 0);
    const bool done = host_totals_visit(totals, write_track, &trace);
    host_json_end(json);
    host_json_end(json);
    return done;
}

const struct host_format host_trace_format = {
    "trace.json", "{\"otherData\": {\"format\": \"epimesh-trace\",", write_trace};
