#include "host/tools/report/history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/tools/report/table.h"
#include "host/tools/report/threads.h"
#include "host/tools/report/tracee.h"

enum {
    CALLS_SHOWN = 5,
    MOST_SEQUENCES = 6,
    MOST_LINES = 255,
    NO_LINE = MOST_LINES,
    MOST_SITES = 1024,
    UNEQUAL_SHOWN = 4,
    COUNTS_SHOWN = 4,
};

/* The last calls of some PEs, as lines, oldest first. */
struct sequence {
    uint64_t total;
    uint8_t lines[CALLS_SHOWN];
    struct sim_pes pes;
};

struct history {
    struct report_symbols *symbols;
    /* "shmem_barrier_all at halo.c:41". A compiler may make several sites of one line. */
    size_t line_count, site_count;
    char lines[MOST_LINES][REPORT_CELL_BYTES];
    struct known_site {
        const struct report_image *image;
        uint64_t address;
        uint8_t line;
    } sites[MOST_SITES];

    size_t sequence_count;
    struct sequence sequences[MOST_SEQUENCES];
    struct sim_pes unshown, counted;
    struct call_counts {
        uint64_t calls[MOST_LINES + 1];
        uint8_t latest; /* which it may still be in */
    } by_pe[];
};

bool report_read_journal(const struct report_job *job, uint32_t pe, struct sim_journal *journal)
{
    const pid_t pid = report_pid(job, pe);
    return pid > 0 &&
           report_tracee_read(pid, report_core(job, pe)->journal, journal, sizeof *journal);
}

void report_read_name(pid_t pid, uint64_t address, char name[SIM_NAME_BYTES])
{
    memset(name, 0, SIM_NAME_BYTES);
    report_tracee_read(pid, address, name, SIM_NAME_BYTES - 1); /* its page may end sooner */
    for (const char *letter = name; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *name = '\0';
}

static uint8_t add_line(struct history *history, struct report_image *image, uint64_t site,
                        const char *routine)
{
    char text[REPORT_CELL_BYTES];
    FILE *out = report_cell_open(text);
    fprintf(out, "%s at ", routine);
    report_image_site(out, image, site, routine);
    fclose(out);
    uint8_t line = 0;
    while (line < history->line_count && strcmp(history->lines[line], text) != 0)
        line++;
    if (line == history->line_count && line < MOST_LINES)
        memcpy(history->lines[history->line_count++], text, sizeof text);
    return line;
}

static uint8_t line_of(struct history *history, pid_t pid, const struct sim_journal_site *entry)
{
    uint64_t site = entry->site;
    struct report_image *image = site ? report_locate(history->symbols, pid, &site) : NULL;
    if (!image)
        return NO_LINE;
    for (size_t i = 0; i < history->site_count; i++)
        if (history->sites[i].image == image && history->sites[i].address == site)
            return history->sites[i].line;
    char routine[SIM_NAME_BYTES];
    report_read_name(pid, entry->routine, routine);
    const uint8_t line = add_line(history, image, site, routine);
    if (history->site_count < MOST_SITES)
        history->sites[history->site_count++] = (struct known_site){image, site, line};
    return line;
}

static void add_sequence(struct history *history, uint32_t pe, const struct sequence *new)
{
    struct sequence *sequence = history->sequences, *const end = sequence + history->sequence_count;
    while (sequence < end && (sequence->total != new->total ||
                              memcmp(sequence->lines, new->lines, sizeof new->lines) != 0))
        sequence++;
    if (sequence == end && history->sequence_count == MOST_SEQUENCES) {
        sim_pes_add(&history->unshown, pe);
        return;
    }
    if (sequence == end)
        history->sequences[history->sequence_count++] = *new;
    sim_pes_add(&sequence->pes, pe);
}

static void add_pe(struct history *history, uint32_t pe, pid_t pid,
                   const struct sim_journal *journal)
{
    struct call_counts *counts = &history->by_pe[pe];
    uint8_t lines[SIM_JOURNAL_SITES];
    for (size_t i = 0; i < SIM_JOURNAL_SITES; i++) {
        lines[i] = line_of(history, pid, &journal->sites[i]);
        counts->calls[lines[i]] += journal->sites[i].calls;
    }
    struct sequence sequence = {.total = journal->collectives};
    const size_t shown = sequence.total < CALLS_SHOWN ? (size_t)sequence.total : CALLS_SHOWN;
    counts->latest = NO_LINE;
    for (size_t i = 0; i < shown; i++) {
        const uint64_t number = sequence.total - shown + i;
        counts->latest = sequence.lines[i] =
            lines[journal->recent[number % SIM_JOURNAL_COLLECTIVES] % SIM_JOURNAL_SITES];
    }
    if (shown > 0)
        add_sequence(history, pe, &sequence);
    if (!journal->has_evicted)
        sim_pes_add(&history->counted, pe);
}

static void print_sequence(FILE *out, const struct history *history,
                           const struct sequence *sequence)
{
    fprintf(out, "  last collectives of %s:\n", sim_pes_format(&sequence->pes).text);
    const size_t shown = sequence->total < CALLS_SHOWN ? (size_t)sequence->total : CALLS_SHOWN;
    for (size_t i = 0; i < shown; i++)
        fprintf(out, "    #%" PRIu64 " %s\n", sequence->total - shown + i + 1,
                sequence->lines[i] == NO_LINE ? "(unknown)" : history->lines[sequence->lines[i]]);
}

/*
 * By how many calls some PE has come through a line that another has not even begun; 0 if none has.
 * PEs that merely stand at different lines are no news.
 */
static uint64_t shortfall_of(const struct history *history, uint32_t pes, uint8_t line)
{
    uint64_t most_done = 0, fewest_begun = UINT64_MAX;
    for (uint32_t pe = 0; pe < pes; pe++) {
        const struct call_counts *counts = &history->by_pe[pe];
        if (!sim_pes_has(&history->counted, pe))
            continue;
        const uint64_t begun = counts->calls[line],
                       done = begun - (begun && counts->latest == line);
        most_done = done > most_done ? done : most_done;
        fewest_begun = begun < fewest_begun ? begun : fewest_begun;
    }
    return most_done > fewest_begun ? most_done - fewest_begun : 0;
}

static void print_counts(FILE *out, const struct history *history, uint32_t pes, uint8_t line)
{
    fprintf(out, "    %s:", history->lines[line]);
    struct sim_pes listed = {0};
    size_t groups = 0;
    for (uint32_t first = 0; first < pes; first++) {
        if (!sim_pes_has(&history->counted, first) || sim_pes_has(&listed, first))
            continue;
        if (groups++ == COUNTS_SHOWN) {
            fputs("; ...", out);
            break;
        }
        const uint64_t calls = history->by_pe[first].calls[line];
        struct sim_pes alike = {0};
        for (uint32_t pe = first; pe < pes; pe++)
            if (sim_pes_has(&history->counted, pe) && history->by_pe[pe].calls[line] == calls) {
                sim_pes_add(&alike, pe);
                sim_pes_add(&listed, pe);
            }
        fprintf(out, "%s %" PRIu64 " by %s", groups > 1 ? ";" : "", calls,
                sim_pes_format(&alike).text);
    }
    fputc('\n', out);
}

/* The smallest differences first: a team's own calls make large ones. */
static void print_unequal(FILE *out, const struct history *history, uint32_t pes)
{
    uint64_t shortfalls[MOST_LINES] = {0};
    for (uint8_t line = 0; line < history->line_count; line++)
        shortfalls[line] = shortfall_of(history, pes, line);
    for (size_t shown = 0;; shown++) {
        uint8_t next = 0;
        for (uint8_t line = 1; line < history->line_count; line++)
            if (shortfalls[line] && (!shortfalls[next] || shortfalls[line] < shortfalls[next]))
                next = line;
        if (!shortfalls[next])
            return;
        if (shown == UNEQUAL_SHOWN) {
            fputs("    ... and more\n", out);
            return;
        }
        if (shown == 0)
            fputs("  calls that some PEs have skipped, and how many each made:\n", out);
        print_counts(out, history, pes, next);
        shortfalls[next] = 0;
    }
}

void report_history(FILE *out, const struct report_job *job, struct report_symbols *symbols,
                    bool is_still)
{
    const uint32_t pes = job->group.pes;
    struct history *history =
        pes > 1 ? calloc(1, sizeof *history + pes * sizeof *history->by_pe) : NULL;
    if (!history)
        return;
    history->symbols = symbols;
    for (uint32_t pe = 0; pe < pes; pe++) {
        struct sim_journal journal;
        if (report_read_journal(job, pe, &journal))
            add_pe(history, pe, report_pid(job, pe), &journal);
    }
    for (size_t i = 0; i < history->sequence_count; i++)
        print_sequence(out, history, &history->sequences[i]);
    if (sim_pes_count(&history->unshown))
        fprintf(out, "  last collectives of %s: not shown\n",
                sim_pes_format(&history->unshown).text);
    if (is_still)
        print_unequal(out, history, pes);
    free(history);
}
