/* --explore: runs seed after seed, one on each CPU, and reports the lowest that fails. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/tools/findings/findings.h"
#include "host/tools/seed/output.h"
#include "host/tools/seed/seed.h"
#include "host/tools/seed/seed_run.h"
#include "host/util/process.h"
#include "sim/util/cpus.h"
#include "sim/util/size.h"

enum {
    TERMINAL_PROGRESS_MS = 100,
    LOG_PROGRESS_MS = 5000,
    MOST_REASONS = 8,
};

/* Why some seeds that did not fail prove no more than a run without a seed. */
struct reason {
    struct host_seed_outcome outcome;
    uint64_t seeds, lowest;
};

struct exploration {
    struct host_request *request;
    struct host_findings *findings; /* its own, and not the runs' */
    uint64_t first, count, started, passed, unordered;
    uint64_t warned, lowest_warned; /* what a run that does not fail has printed is not shown */
    struct reason reasons[MOST_REASONS]; /* the last takes any more */
    struct host_seed_run *runs;
    size_t width, running;
    struct host_seed_run failure; /* if its status is not 0 */
    char *fault;                  /* what is wrong with its output, if that is how it failed */
    struct host_output_judge judge;
    struct host_seed_run_input input;
    int exits; /* a signalfd */
    bool on_terminal;
    uint64_t shown_at;
};

static void show_progress(struct exploration *search)
{
    const uint64_t now = uv_hrtime() / 1000000;
    if (now - search->shown_at < (search->on_terminal ? TERMINAL_PROGRESS_MS : LOG_PROGRESS_MS))
        return;
    search->shown_at = now;
    fprintf(stderr, "epimesh: explore: %" PRIu64 " of %" PRIu64 " seeds passed", search->passed,
            search->count);
    if (search->unordered)
        fprintf(stderr, ", and %" PRIu64 " could not be ordered", search->unordered);
    fputc(search->on_terminal ? '\r' : '\n', stderr);
}

static bool start_runs(struct exploration *search, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < search->width; i++) {
        if (search->runs[i].pid || search->failure.status || search->started == search->count ||
            (search->running > 0 && host_output_needs_solo_run(&search->judge)))
            continue;
        if (!host_seed_run_start(&search->runs[i], search->request,
                                 search->first + search->started++, error))
            return false;
        search->running++;
    }
    return true;
}

/* Lower seeds run on, so that the same seed is named however many CPUs there are. */
static void keep_failure(struct exploration *search, struct host_seed_run *run, char *fault)
{
    if (search->failure.status)
        host_seed_run_close(&search->failure);
    search->failure = *run;
    free(search->fault);
    search->fault = fault;
    for (size_t i = 0; i < search->width; i++) {
        struct host_seed_run *const other = &search->runs[i];
        if (other->pid && other->seed - search->first > run->seed - search->first) {
            host_seed_run_close(other);
            search->running--;
        }
    }
}

static void count_run(struct exploration *search, const struct host_seed_run *run)
{
    if (run->outcome->warned && (search->warned++ == 0 || run->seed < search->lowest_warned))
        search->lowest_warned = run->seed;
    const char *const why = run->outcome->why_unordered;
    if (!*why) {
        search->passed++;
        return;
    }
    search->unordered++;
    struct reason *reason = search->reasons;
    while (reason < search->reasons + MOST_REASONS - 1 && reason->seeds &&
           strcmp(reason->outcome.why_unordered, why) != 0)
        reason++;
    if (reason->seeds++ == 0 || run->seed < reason->lowest) {
        reason->outcome = *run->outcome;
        reason->lowest = run->seed;
    }
}

static void reap(struct exploration *search)
{
    struct signalfd_siginfo notice;
    while (read(search->exits, &notice, sizeof notice) > 0)
        continue;
    for (size_t i = 0; i < search->width; i++) {
        struct host_seed_run *const run = &search->runs[i];
        int status;
        if (!run->pid || waitpid(run->pid, &status, WNOHANG) <= 0)
            continue;
        run->pid = 0;
        run->status = host_exit_status(status);
        search->running--;
        char *const fault = run->status ? NULL : host_output_find_fault(&search->judge, run);
        if (fault)
            run->status = (int)sim_finding_rule(SIM_FINDING_WRONG_OUTPUT)->status;
        if (run->status) {
            keep_failure(search, run, fault);
        } else {
            count_run(search, run);
            host_seed_run_close(run);
        }
    }
}

/* Standard input is read only as fast as the fastest run takes it: it may never end. */
static void await_events(struct exploration *search)
{
    struct pollfd *const watched = host_allocate(search->width + 2, sizeof *watched);
    bool wants_input = false;
    for (size_t i = 0; i < search->width; i++) {
        struct host_seed_run *const run = &search->runs[i];
        const bool caught_up = run->pid && host_seed_run_feed(run, &search->input);
        wants_input |= caught_up;
        watched[i + 2] = (struct pollfd){run->pid && !caught_up ? run->input : -1, POLLOUT, 0};
    }
    watched[0] = (struct pollfd){search->exits, POLLIN, 0};
    watched[1] = (struct pollfd){wants_input ? STDIN_FILENO : -1, POLLIN, 0};
    if (poll(watched, search->width + 2, LOG_PROGRESS_MS) > 0 && watched[1].revents) {
        char bytes[BUFSIZ];
        const ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size > 0)
            host_bytes_append(&search->input.bytes, bytes, (size_t)size);
        search->input.ended = size == 0 || (size < 0 && errno != EAGAIN);
    }
    free(watched);
}

static void print_word(const char *word)
{
    fputc(' ', stderr);
    host_print_quoted(stderr, word);
}

/* How many words at `word` are an option that a replay does without, and its value. */
static size_t words_to_drop(const char *word)
{
    static const char *const names[] = {"--explore", "--seed", "--same-output", "--verify"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const struct host_option *option = host_option_find(names[i]);
        if (host_option_matches(option, word))
            return option->value && !strchr(word, '=') ? 2 : 1;
    }
    return 0;
}

static void print_replay(const struct host_request *request, const struct host_seed_run *failure)
{
    fprintf(stderr, "epimesh: explore: seed %" PRIu64 " failed with status %d; to replay it:\n ",
            failure->seed, failure->status);
    print_word(request->command[0]);
    fprintf(stderr, " --seed %" PRIu64, failure->seed);
    for (char **word = request->command + 1; *word;) {
        const size_t dropped = word < request->options_end ? words_to_drop(*word) : 0;
        if (!dropped)
            print_word(*word);
        word += size_max(dropped, 1);
    }
    fputc('\n', stderr);
}

static int report_unordered(const struct exploration *search, struct host_findings *findings)
{
    struct host_finding *const finding = host_finding_new(SIM_FINDING_UNORDERED_SEEDS);
    fprintf(finding->out,
            "epimesh: explore: %" PRIu64 " of %" PRIu64
            " seeds were ordered, and passed; the rest did not fail, but prove little\n",
            search->passed, search->count);
    for (size_t i = 0; i < MOST_REASONS && search->reasons[i].seeds; i++) {
        const struct reason *const reason = &search->reasons[i];
        fprintf(finding->out, "  %" PRIu64 " not ordered, such as seed %" PRIu64 ": %s\n",
                reason->seeds, reason->lowest, reason->outcome.why_unordered);
    }
    const int status = host_findings_report(findings, finding, stderr);
    return status ? status : findings->log_failed ? SIM_EXIT_FAILURE : findings->status;
}

/* For when no seed has failed. Returns the exit status. */
static int report_counts(const struct exploration *search)
{
    struct host_findings *const findings = search->findings;
    if (search->warned)
        host_complain("explore: %" PRIu64
                      " of the seeds gave warnings: see them with --seed %" PRIu64,
                      search->warned, search->lowest_warned);
    const int status = search->unordered ? report_unordered(search, findings) : 0;
    if (status == 0 && findings->seen.size == 0) /* there was no finding, or it is not wanted */
        host_complain("explore: %" PRIu64 " of %" PRIu64 " seeds passed", search->passed,
                      search->count);
    return status;
}

static int conclude(struct exploration *search)
{
    if (search->on_terminal)
        fputs("\033[K", stderr);
    if (!search->failure.status)
        return report_counts(search);
    host_seed_run_show(&search->failure);
    if (search->fault) {
        struct host_finding *const finding = host_finding_new(SIM_FINDING_WRONG_OUTPUT);
        fprintf(finding->out, "epimesh: explore: %s\n", search->fault);
        host_findings_report(search->findings, finding, stderr);
    }
    if (search->failure.status != SIM_EXIT_FAILURE) /* Epimesh's own failure, whatever the seed */
        print_replay(search->request, &search->failure);
    host_seed_run_close(&search->failure);
    return search->failure.status;
}

static int explore(struct host_request *request)
{
    if (host_option_value(request, "--gdb") || host_option_value(request, "--profile")) {
        host_complain("--explore makes many runs, so it goes with neither --gdb nor --profile: "
                      "use those with the --seed that it finds");
        return SIM_EXIT_FAILURE;
    }
    host_seed_fix_addresses();
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    const char *seed = host_option_value(request, "--seed");
    struct exploration search = {.request = request,
                                 .judge = host_output_judge_for(request),
                                 .first = seed ? strtoull(seed, NULL, 10) : 1,
                                 .count =
                                     strtoull(host_option_value(request, "--explore"), NULL, 10),
                                 .width = size_min(sim_cpus_allowed(), sim_cpus_quota()),
                                 .input.ended = isatty(STDIN_FILENO),
                                 .exits = signalfd(-1, &blocked, SFD_NONBLOCK | SFD_CLOEXEC),
                                 .on_terminal = isatty(STDERR_FILENO),
                                 .shown_at = uv_hrtime() / 1000000};
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    search.runs = host_allocate(search.width, sizeof *search.runs);

    char error[SIM_ERROR_BYTES];
    bool going = (search.exits >= 0 || sim_error(error, "cannot explore: %s", strerror(errno))) &&
                 (search.findings = host_findings_new(request, error));
    while (going && (going = start_runs(&search, error)) && search.running > 0) {
        await_events(&search);
        reap(&search);
        if (search.passed + search.unordered < search.count) /* the last line says the rest */
            show_progress(&search);
    }
    if (!going)
        host_complain("%s", error);
    const int status = going ? conclude(&search) : SIM_EXIT_FAILURE;
    host_bytes_free(&search.input.bytes);
    host_findings_release(search.findings);
    host_output_judge_free(&search.judge);
    free(search.fault);
    free(search.runs);
    return status;
}

bool host_explore_option(struct host_request *request, const char *value,
                         char error[SIM_ERROR_BYTES])
{
    uint64_t count = 0;
    request->run = explore;
    return host_parse_number(value, 1, UINT64_MAX, &count) ||
           sim_error(error, "expected a number of seeds above 0");
}
