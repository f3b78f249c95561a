/*
 * Does the daemon's reporting for a program that runs by itself; see sim/pe/singleton.h.
 *
 *   report expand TEXT [FINDING]
 *   report watch SLOT <SEGMENT
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/stack.h"
#include "host/tools/findings/findings.h"
#include "host/tools/findings/names.h"
#include "host/tools/report/report.h"
#include "host/tools/report/watcher.h"

static void expand(const char *text, const char *name)
{
    char ignored[SIM_ERROR_BYTES];
    enum sim_finding finding;
    if (!name || !host_finding_named(name, &finding, ignored)) {
        report_expand(stderr, text, getppid(), NULL);
        return;
    }
    struct host_findings *findings = host_findings_new(&(struct host_request){0}, ignored);
    host_findings_show_last(findings, finding, text, getppid(), NULL, stderr);
    host_findings_release(findings);
}

static int watch_slot(const char *number)
{
    char error[SIM_ERROR_BYTES];
    struct sim_segment segment;
    if (!sim_segment_open(&segment, STDIN_FILENO, error)) {
        fprintf(stderr, "epimesh: %s\n", error);
        return SIM_EXIT_FAILURE;
    }
    /* The program must find no child that it did not make, and its pipes must close with it. */
    close(STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    const unsigned long slot = strtoul(number, NULL, 10);
    const pid_t program = getppid();
    if (slot < segment.header->rows << segment.header->col_bits &&
        program == segment.header->creator)
        report_start_watcher(&segment, (uint32_t)slot, program);
    sim_segment_close(&segment);
    return 0;
}

static int run(void *words)
{
    char **const argv = words;
    const size_t argc = host_count_words(argv);
    if ((argc == 3 || argc == 4) && strcmp(argv[1], "expand") == 0) {
        expand(argv[2], argv[3]);
        return 0;
    }
    if (argc == 3 && strcmp(argv[1], "watch") == 0)
        return watch_slot(argv[2]);
    fputs("epimesh: this tool is run by the library, for programs started without oshrun\n",
          stderr);
    return SIM_EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    (void)argc;
    return host_run_with_stack(run, argv);
}
