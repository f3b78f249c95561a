/* trace.json, in the Trace Event format: a track a PE, a slice a call, an arrow a transfer. */
#include <inttypes.h>

#include "host/tools/profile/formats.h"

enum {
    VERSION = 1,
    THREAD_STRIDE = 2 * SIM_MAX_PES,
    MOST_THREADS = INT32_MAX / THREAD_STRIDE
};

struct trace {
    FILE *out;
    const struct host_totals *totals;
    uint32_t arrows;
};

/* Viewers take thread 0 for the idle task. */
static uint32_t track_of(uint32_t node, uint32_t thread)
{
    return 1 + node + thread % MOST_THREADS * THREAD_STRIDE;
}

static void write_time(FILE *out, const char *name, uint64_t ns)
{
    fprintf(out, ",\"%s\":%" PRIu64 ".%03u", name, ns / 1000, (unsigned)(ns % 1000));
}

/* Leaves the event open. `name` is quoted. */
static void open_event(const struct trace *trace, char phase, const char *name, uint32_t track,
                       uint64_t ns)
{
    const uint64_t zero = trace->totals->subject->begin_ns;
    fprintf(trace->out, ",\n{\"ph\":\"%c\",\"name\":%s,\"pid\":1,\"tid\":%" PRIu32, phase, name,
            track);
    write_time(trace->out, "ts", ns > zero ? ns - zero : 0);
}

static void name_track(const struct trace *trace, uint32_t node, uint32_t thread)
{
    open_event(trace, 'M', "\"thread_name\"", track_of(node, thread), 0);
    fprintf(trace->out, ",\"args\":{\"name\":\"PE %" PRIu32, node);
    if (thread > 0)
        fprintf(trace->out, ", thread %" PRIu32, thread);
    fputs("\"}}", trace->out);
    open_event(trace, 'M', "\"thread_sort_index\"", track_of(node, thread), 0);
    fprintf(trace->out, ",\"args\":{\"sort_index\":%" PRIu32 "}}", node);
}

/* An arrow needs a slice at each end, so the core that made no call gets an empty one. */
static uint32_t arrow_end(const struct trace *trace, uint32_t pe, uint32_t thread, uint32_t node,
                          const char *name, uint64_t ns)
{
    if (node == pe)
        return track_of(pe, thread);
    open_event(trace, 'X', name, track_of(node, 0), ns);
    fputs(",\"cat\":\"transfer\",\"dur\":0}", trace->out);
    return track_of(node, 0);
}

static void write_arrow(struct trace *trace, uint32_t pe, const struct sim_counters_call *call,
                        uint32_t from, uint32_t to, uint64_t end_ns)
{
    const uint64_t arrival_ns = call->begin_ns + (end_ns - call->begin_ns) / 2;
    const uint32_t tail = arrow_end(trace, pe, call->thread, from, "\"read\"", call->begin_ns);
    open_event(trace, 's', "\"transfer\"", tail, call->begin_ns);
    fprintf(trace->out, ",\"cat\":\"transfer\",\"id\":%" PRIu32 "}", ++trace->arrows);
    const uint32_t head = arrow_end(trace, pe, call->thread, to, "\"written\"", arrival_ns);
    open_event(trace, 'f', "\"transfer\"", head, arrival_ns);
    fprintf(trace->out, ",\"cat\":\"transfer\",\"id\":%" PRIu32 ",\"bp\":\"e\"}", trace->arrows);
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

    open_event(trace, 'X', line->json_routine, track_of(pe, call->thread), call->begin_ns);
    write_time(trace->out, "dur", end_ns - call->begin_ns);
    fprintf(trace->out, ",\"cat\":\"call\",\"args\":{\"place\":%s", line->json_place);
    if (call->bytes > 0)
        fprintf(trace->out, ",\"bytes\":%" PRIu64, call->bytes);
    if (on_mesh)
        fprintf(trace->out, ",\"from\":%" PRIu32 ",\"to\":%" PRIu32, from, to);
    fputs(returned ? "}}" : ",\"unfinished\":true}}", trace->out);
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
        const struct sim_counters_call *call = &counters->calls[i];
        if (call->begin_ns < subject->begin_ns || call->begin_ns > subject->end_ns ||
            call->site >= SIM_COUNTERS_SITES || call->thread >= SIM_COUNTERS_CALLS)
            continue;
        while (threads <= call->thread)
            name_track(trace, pe, threads++);
        last_ns = write_call(trace, pe, call, lines[call->site]);
    }
    if (counters->call_count > subject->call_limit) {
        open_event(trace, 'i', "\"the trace stops here; the counts do not\"", track_of(pe, 0),
                   last_ns);
        fputs(",\"s\":\"t\"}", trace->out);
    }
}

static bool write_trace(FILE *out, struct host_totals *totals)
{
    struct trace trace = {.out = out, .totals = totals};
    fprintf(out,
            " \"version\": %d, \"calls_per_pe\": %" PRIu32 ", \"truncated\": %s,\n"
            "\"clock\": \"the host's, which says nothing of the chip's time\"},\n"
            "\"displayTimeUnit\": \"ns\",\n\"traceEvents\": [\n"
            "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"tid\":1,\"ts\":0,"
            "\"args\":{\"name\":\"mesh\"}}",
            VERSION, totals->subject->call_limit, totals->trace_is_cut ? "true" : "false");
    for (uint32_t pe = 0; pe < totals->subject->group.pes; pe++)
        name_track(&trace, pe, 0);
    const bool done = host_totals_visit(totals, write_track, &trace);
    fputs("\n]}\n", out);
    return done;
}

const struct host_format host_trace_format = {
    "trace.json", "{\"otherData\": {\"format\": \"epimesh-trace\",", write_trace};
