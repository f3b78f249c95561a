#include "host/tools/report/frames.h"

#include <inttypes.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/tools/report/places.h"

enum {
    MOST_SHOWN = 24
};

static bool is_named(const char *function, const char *prefix)
{
    return function && strncmp(function, prefix, strlen(prefix)) == 0;
}

static struct report_instruction locate(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    struct report_image *image = report_locate(symbols, pid, &address);
    return (struct report_instruction){image, address};
}

const char *report_function_at(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    const struct report_instruction at = locate(symbols, pid, address);
    return at.image ? report_image_function(at.image, at.address) : NULL;
}

bool report_frame_is_outermost(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    return report_function_is_main(report_function_at(symbols, pid, address));
}

bool report_frame_is_in_library(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    const struct report_image *image = locate(symbols, pid, address).image;
    return image && strstr(image->name, ".so");
}

static bool is_system_frame(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    const struct report_image *image = locate(symbols, pid, address).image;
    return image ? image->is_system : report_is_in_vdso(symbols, pid, address);
}

size_t report_first_own_frame(struct report_symbols *symbols, pid_t pid,
                              const struct report_trace *trace)
{
    size_t first = 0;
    while (first < trace->count && is_system_frame(symbols, pid, trace->addresses[first]))
        first++;
    return first;
}

bool report_is_idle_worker(struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace)
{
    bool is_worker = false;
    for (size_t i = 0; i < trace->count; i++) {
        const struct report_image *image = locate(symbols, pid, trace->addresses[i]).image;
        const bool is_runtime =
            image && (is_named(image->name, "libgomp") || is_named(image->name, "libomp") ||
                      is_named(image->name, "libiomp"));
        if (!is_runtime && !is_system_frame(symbols, pid, trace->addresses[i]))
            return false;
        is_worker |= is_runtime;
    }
    /* A whole stack ends where the thread began, outside the runtime. */
    const struct report_image *outermost =
        is_worker ? locate(symbols, pid, trace->addresses[trace->count - 1]).image : NULL;
    return outermost && (is_named(outermost->name, "libc.") || is_named(outermost->name, "libc-"));
}

/* The library's entry point stands for all that it called. Returns the frame to go on with. */
static size_t skip_library(FILE *out, struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace)
{
    for (size_t i = 0; i < trace->count && i < MOST_SHOWN; i++) {
        const char *function = report_function_at(symbols, pid, trace->addresses[i]);
        if ((is_named(function, "sim_tick_") || is_named(function, "sim_token_")) &&
            trace->interrupted > i)
            return trace->interrupted;      /* a spinning thread, caught as it lets others run */
        if (is_named(function, "epimesh_")) /* the hook of a load or a store */
            return i + 1;
        if (is_named(function, "pshmem"))
            function++;
        if (is_named(function, "shmem_")) {
            fprintf(out, "    %s\n", function);
            return i + 1;
        }
    }
    return 0;
}

/* Leaves out what starts the program or a thread. */
static size_t count_wanted(struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace, size_t first, bool *is_cut)
{
    *is_cut = false;
    for (size_t i = first; i < trace->count; i++)
        if (report_frame_is_outermost(symbols, pid, trace->addresses[i]))
            return i + 1;
    *is_cut = trace->is_cut;
    size_t end = trace->count;
    while (!*is_cut && end > first && is_system_frame(symbols, pid, trace->addresses[end - 1]))
        end--;
    return end > first ? end : trace->count;
}

static void print_place(FILE *out, const struct report_place *place, struct report_instruction at)
{
    fputs("    ", out);
    if (place->function)
        report_print_symbol(out, place->function);
    else
        fprintf(out, "%s%s0x%" PRIx64, at.image ? at.image->name : "", at.image ? "+" : "",
                at.address);
    if (place->file)
        fprintf(out, " at %s:%d", place->file, place->line);
    else if (at.image && place->function)
        fprintf(out, " in %s", at.image->name);
    fputc('\n', out);
}

/* Returns how many lines: inlined functions have one each. */
static size_t print_frame(FILE *out, struct report_instruction at)
{
    struct report_place places[REPORT_INLINE_DEPTH] = {{0}};
    const size_t count = at.image ? report_image_places(at.image, at.address, places) : 1;
    const size_t first = report_first_user_place(places, count);
    for (size_t i = first; i < count; i++)
        print_place(out, &places[i], at);
    return count - first;
}

size_t report_frames_print(FILE *out, struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace, bool is_origin)
{
    struct report_instruction calls[MOST_SHOWN];
    size_t call_count = 0, lines = 0;
    bool is_cut;
    size_t next = trace->is_from_call ? 0 : skip_library(out, symbols, pid, trace);
    const size_t end = count_wanted(symbols, pid, trace, next, &is_cut);
    for (size_t shown = 0; next < end && shown < MOST_SHOWN; shown++) {
        const uint64_t address = trace->addresses[next];
        calls[call_count] = locate(symbols, pid, address);
        lines += print_frame(out, calls[call_count]);
        call_count += calls[call_count].image != NULL;

        const size_t first = next;
        while (next < end && trace->addresses[next] == address)
            next++;
        if (next - first > 1 && !(next == end && is_cut))
            fprintf(out, "    ... %zu times in all\n", next - first);
    }
    if (next < end || is_cut)
        fputs("    ... and so on\n", out);
    report_note_place(calls, call_count, is_origin);
    return lines;
}
