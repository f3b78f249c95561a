/* Replaces the markup in a core's report by names. */
#include "host/tools/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/frames.h"
#include "host/tools/report/history.h"
#include "host/tools/report/places.h"
#include "host/tools/report/stacks.h"
#include "host/tools/report/threads.h"
#include "sim/abi/markup.h"
#include "sim/util/proc.h"

struct expansion {
    FILE *out;
    pid_t author;
    struct report_symbols *symbols;
    struct report_stacks stacks;
    /* From the `callers` that stands before a site or an origin. */
    uint64_t callers;
    char whose[SIM_NAME_BYTES];
};

static void add_callers(struct expansion *expansion, pid_t pid, uint64_t site, const char *routine)
{
    struct report_trace trace;
    const pid_t keeper = pid < SIM_MARKUP_FIRST_FILE ? pid : expansion->author;
    if (expansion->callers && report_trace_kept(&trace, keeper, expansion->callers) &&
        report_trace_from_call(&trace, expansion->symbols, pid, site, routine)) {
        char *end;
        const unsigned long pe = strtoul(expansion->whose, &end, 10);
        if (*end)
            report_stacks_add_origin(&expansion->stacks, pid, &trace, expansion->whose);
        else if (pe < SIM_MAX_PES)
            report_stacks_add_call(&expansion->stacks, pid, &trace, (uint32_t)pe);
    }
    expansion->callers = 0;
}

static void print_stack(struct expansion *expansion, pid_t thread, uint64_t context)
{
    struct report_trace trace;
    const char *failure = "cannot find the thread in the PE's process";
    if (expansion->author > 0 && thread != SIM_PROC_SELF &&
        sim_proc_status(thread).process == expansion->author)
        failure = report_trace_thread(&trace, expansion->symbols, thread, context);
    if (failure)
        fprintf(expansion->out, "    no stack: %s\n", failure);
    else
        report_frames_print(expansion->out, expansion->symbols, thread, &trace, false);
}

/* `markup` is what stands between the delimiters. False if it is not markup after all. */
static bool expand_one(struct expansion *expansion, char *markup)
{
    char *rest = strchr(markup, ' ');
    if (!rest)
        return false;
    *rest++ = '\0';
    const pid_t pid = (pid_t)strtol(rest, &rest, 10);
    const uint64_t address = strtoull(rest, &rest, 0);
    const char *const word = *rest ? rest + 1 : NULL;
    if (pid <= 0)
        return false;

    FILE *const out = expansion->out;
    if (strcmp(markup, "site") == 0) {
        report_site(out, expansion->symbols, pid, address, word);
        add_callers(expansion, pid, address, word);
    } else if (strcmp(markup, "origin") == 0) {
        report_origin(out, expansion->symbols, pid, address);
        add_callers(expansion, pid, address, NULL);
    } else if (strcmp(markup, "callers") == 0 && word) {
        expansion->callers = address;
        snprintf(expansion->whose, sizeof expansion->whose, "%s", word);
    } else if (strcmp(markup, "file") == 0 && word && pid >= SIM_MARKUP_FIRST_FILE) {
        report_symbols_add_program(expansion->symbols, pid, word);
    } else if (strcmp(markup, "label") == 0 && word) {
        fputs(word, out);
        report_note_label(word);
    } else if (strcmp(markup, "variable") == 0) {
        if (!report_variable(out, expansion->symbols, pid, address, strtoull(rest, NULL, 0)))
            fprintf(out, "%#" PRIx64, address);
    } else if (strcmp(markup, "stack") == 0) {
        print_stack(expansion, pid, address);
    } else {
        return false;
    }
    return true;
}

/* A PE knows only its own stack. The others are found by the calls that they have published. */
static void add_members(struct expansion *expansion, const struct report_job *job)
{
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const pid_t pid = report_pid(job, pe);
        struct sim_signature call =
            sim_thread_record(job->segment, report_slot(job, pe), 0)->signature;
        call.routine[sizeof call.routine - 1] = '\0';
        if (pid > 0 && call.state % SIM_SIGNATURE_USE == SIM_SIGNATURE_PUBLISHED)
            report_stacks_trace_call(&expansion->stacks, pid, pid, pe, call.site, call.routine);
    }
}

void report_expand(FILE *out, const char *text, pid_t author, const struct report_job *members)
{
    /* The text lies in memory that the program can overwrite. */
    char copy[SIM_REPORT_BYTES] = "";
    memcpy(copy, text, strnlen(text, sizeof copy - 1));

    struct report_symbols *symbols = report_symbols_new();
    struct expansion expansion = {
        .out = out, .author = author, .symbols = symbols, .stacks.symbols = symbols};
    const char *rest = copy;
    for (const char *open; (open = strstr(rest, SIM_MARKUP_OPEN));) {
        fwrite(rest, 1, (size_t)(open - rest), out);
        rest = open + 1;
        const size_t length = strcspn(rest, SIM_MARKUP_BOTH);
        if (rest[length] != *SIM_MARKUP_CLOSE) /* it was cut short, with a long text */
            continue;
        char markup[256];
        snprintf(markup, sizeof markup, "%.*s", (int)length, rest);
        if (expand_one(&expansion, markup))
            rest += length + 1;
    }
    fputs(rest, out);
    if (members)
        add_members(&expansion, members);
    if (expansion.stacks.count > 0 && !(*rest && rest[strlen(rest) - 1] == '\n'))
        fputc('\n', out);
    report_stacks_finish(out, &expansion.stacks);
    if (members)
        report_history(out, members, symbols, true);
    report_symbols_free(symbols);
}
