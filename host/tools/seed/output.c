#include "host/tools/seed/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/daemon/options.h"
#include "host/daemon/spawn.h"
#include "host/util/process.h"
#include "sim/util/size.h"

enum {
    SHOWN_BYTES = 100
};

/* In the notes, each piece of a PE's standard output follows one of these. */
struct note {
    uint32_t pe, size;
};

int host_output_notes = -1;

static void printed(struct host_job *job, struct host_core *core, const char *bytes, size_t size)
{
    struct note note = {core->pe, (uint32_t)size};
    const struct iovec parts[] = {{&note, sizeof note}, {(void *)bytes, size}};
    if (host_output_notes >= 0 &&
        writev(host_output_notes, parts, 2) != (ssize_t)(sizeof note + size)) {
        host_close(&host_output_notes);
        host_job_fail(job, SIM_EXIT_FAILURE, "--same-output: there is no room to keep the output");
    }
}

static struct host_bytes *read_notes(int notes)
{
    struct host_bytes *by_pe = host_allocate(SIM_MAX_PES, sizeof *by_pe);
    lseek(notes, 0, SEEK_SET);
    for (struct note note; read(notes, &note, sizeof note) == sizeof note;) {
        char *bytes = host_allocate(note.size, 1);
        if (read(notes, bytes, note.size) == (ssize_t)note.size)
            host_bytes_append(&by_pe[note.pe], bytes, note.size);
        free(bytes);
    }
    return by_pe;
}

static void free_notes(struct host_bytes *by_pe)
{
    for (size_t pe = 0; by_pe && pe < SIM_MAX_PES; pe++)
        host_bytes_free(&by_pe[pe]);
    free(by_pe);
}

static void show_line(FILE *out, uint64_t seed, const struct host_bytes *text, size_t from)
{
    fprintf(out, "\n  seed %" PRIu64 ": %s", seed, from == text->size ? "(nothing more)" : "");
    for (size_t at = from; at < size_min(text->size, from + SHOWN_BYTES); at++) {
        const unsigned char byte = (unsigned char)text->data[at];
        if (byte == '\n')
            return;
        fprintf(out, byte >= ' ' || byte == '\t' ? "%c" : "\\x%02x", byte);
    }
    if (from < text->size)
        fputs(from + SHOWN_BYTES < text->size ? "..." : " (and no newline)", out);
}

static char *compare(const struct host_output_judge *judge, uint64_t seed, size_t pe,
                     const struct host_bytes *now)
{
    const struct host_bytes *first = &judge->first[pe];
    size_t same = 0, line = 1, line_start = 0;
    for (; same < size_min(first->size, now->size) && first->data[same] == now->data[same]; same++)
        if (now->data[same] == '\n') {
            line++;
            line_start = same + 1;
        }
    if (same == first->size && same == now->size)
        return NULL;
    const size_t from = same - line_start < SHOWN_BYTES ? line_start : same - SHOWN_BYTES / 2;
    char *fault = NULL;
    size_t size = 0;
    FILE *out = host_check_memory(open_memstream(&fault, &size));
    fprintf(out, "line %zu of PE %zu's output depends on the seed", line, pe);
    show_line(out, judge->first_seed, first, from);
    show_line(out, seed, now, from);
    fclose(out);
    return fault;
}

static char *find_difference(struct host_output_judge *judge, const struct host_seed_run *run)
{
    struct host_bytes *by_pe = read_notes(run->notes);
    if (!judge->first) {
        judge->first = by_pe;
        judge->first_seed = run->seed;
        return NULL;
    }
    char *fault = NULL;
    for (size_t pe = 0; !fault && pe < SIM_MAX_PES; pe++)
        fault = compare(judge, run->seed, pe, &by_pe[pe]);
    free_notes(by_pe);
    return fault;
}

/* What the command prints joins the run's standard error, and so is shown only if it fails. */
static char *verify(const char *command, const struct host_seed_run *run)
{
    char *const argv[] = {(char *)"/bin/sh", (char *)"-c", (char *)command, NULL};
    const int log = run->output[HOST_STDERR];
    lseek(run->output[HOST_STDOUT], 0, SEEK_SET);
    sigset_t none, blocked;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, &blocked);
    const pid_t pid = host_spawn(&(struct host_spawn){.path = argv[0],
                                                      .argv = argv,
                                                      .environment = environ,
                                                      .stdio = {run->output[HOST_STDOUT], log, log},
                                                      .lifeline = -1});
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    int status = 0;
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        return host_format("cannot run the command of --verify: %s", strerror(errno));
    return status == 0 ? NULL
                       : host_format("the command of --verify exits with %d on the output of seed "
                                     "%" PRIu64 "\n  %s",
                                     host_exit_status(status), run->seed, command);
}

char *host_output_find_fault(struct host_output_judge *judge, const struct host_seed_run *run)
{
    char *fault = judge->command ? verify(judge->command, run) : NULL;
    return fault || !judge->wants_same ? fault : find_difference(judge, run);
}

/* The command may read files that the run has written. */
bool host_output_needs_solo_run(const struct host_output_judge *judge)
{
    return judge->command || (judge->wants_same && !judge->first);
}

struct host_output_judge host_output_judge_for(const struct host_request *request)
{
    return (struct host_output_judge){.wants_same = host_option_value(request, "--same-output"),
                                      .command = host_option_value(request, "--verify")};
}

void host_output_judge_free(struct host_output_judge *judge)
{
    free_notes(judge->first);
}

static bool planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const struct host_output_judge judge = host_output_judge_for(request);
    return (!judge.wants_same && !judge.command) || host_option_value(request, "--explore") ||
           sim_error(error, "%s judges the seeds of --explore: add --explore COUNT",
                     judge.wants_same ? "--same-output" : "--verify");
}

static bool check_command(struct host_request *request, const char *value,
                          char error[SIM_ERROR_BYTES])
{
    (void)request;
    return value[strspn(value, " \t")] || sim_error(error, "expected a shell command");
}

static const struct host_option options[] = {
    {"--same-output", NULL, NULL, NULL,
     .help = "with --explore: fail if a PE's output depends on the seed"},
    {"--verify", NULL, "COMMAND", check_command,
     .help = "with --explore: fail if COMMAND fails, given a seed's output"},
    {0},
};

const struct host_tool host_output_tool = {
    .options = options, .planned = planned, .printed = printed};
