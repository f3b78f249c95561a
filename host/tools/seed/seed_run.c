#include "host/tools/seed/seed_run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/options.h"
#include "host/daemon/run.h"
#include "host/tools/seed/output.h"

static _Noreturn void run_in_child(const struct host_seed_run *run, struct host_request *request,
                                   int input, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int *const output = run->output;
    if (getppid() != parent || dup2(input, STDIN_FILENO) < 0 ||
        dup2(output[HOST_STDOUT], STDOUT_FILENO) < 0 ||
        dup2(output[output[HOST_STDERR] < 0 ? HOST_STDOUT : HOST_STDERR], STDERR_FILENO) < 0)
        _exit(SIM_EXIT_FAILURE);
    const int notes = STDERR_FILENO + 1;
    if (run->notes >= 0 && (dup2(run->notes, notes) < 0 || fcntl(notes, F_SETFD, FD_CLOEXEC) < 0))
        _exit(SIM_EXIT_FAILURE);
    host_output_notes = run->notes >= 0 ? notes : -1;
    closefrom(notes + (run->notes >= 0)); /* the other runs' inputs must be able to end */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    host_seed_outcome = run->outcome;
    request->options |= SIM_OPTION_SEED;
    host_options_add(request, host_format("--seed=%" PRIu64, run->seed)); /* the last one counts */
    _exit(host_run(request));
}

bool host_seed_run_start(struct host_seed_run *run, struct host_request *request, uint64_t seed,
                         char error[SIM_ERROR_BYTES])
{
    const struct host_output_judge judge = host_output_judge_for(request);
    const bool shared =
        !judge.wants_same && !judge.command && host_is_same_file(STDOUT_FILENO, STDERR_FILENO);
    *run =
        (struct host_seed_run){.seed = seed,
                               .notes = judge.wants_same ? memfd_create("notes", MFD_CLOEXEC) : -1,
                               .output = {memfd_create("output", MFD_CLOEXEC),
                                          shared ? -1 : memfd_create("error", MFD_CLOEXEC)}};
    void *const outcome =
        mmap(NULL, sizeof *run->outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    run->outcome = outcome == MAP_FAILED ? NULL : outcome;
    int ends[2] = {-1, -1};
    const pid_t parent = getpid();
    const bool ready = run->outcome && run->output[HOST_STDOUT] >= 0 &&
                       (shared || run->output[HOST_STDERR] >= 0) &&
                       (!judge.wants_same || run->notes >= 0) && pipe2(ends, O_CLOEXEC) == 0;
    const pid_t pid = ready ? fork() : -1;
    if (pid == 0)
        run_in_child(run, request, ends[0], parent);
    const int cause = errno;
    host_close(&ends[0]);
    run->input = ends[1];
    if (pid < 0) {
        host_seed_run_close(run);
        return sim_error(error, "cannot start a run: %s", strerror(cause));
    }
    run->pid = pid;
    fcntl(run->input, F_SETFL, O_NONBLOCK);
    return true;
}

bool host_seed_run_feed(struct host_seed_run *run, const struct host_seed_run_input *input)
{
    while (run->input >= 0 && run->fed < input->bytes.size) {
        const ssize_t written =
            write(run->input, input->bytes.data + run->fed, input->bytes.size - run->fed);
        if (written < 0 && errno == EAGAIN)
            return false;
        if (written < 0)
            host_close(&run->input);
        else
            run->fed += (size_t)written;
    }
    if (input->ended)
        host_close(&run->input);
    return run->input >= 0;
}

void host_seed_run_show(const struct host_seed_run *run)
{
    for (int stream = 0; stream < HOST_STREAMS && run->output[stream] >= 0; stream++) {
        FILE *const to = stream == HOST_STDOUT ? stdout : stderr;
        char bytes[BUFSIZ];
        ssize_t size;
        for (off_t at = 0; (size = pread(run->output[stream], bytes, sizeof bytes, at)) > 0;
             at += size)
            fwrite(bytes, 1, (size_t)size, to);
        fflush(to);
    }
}

void host_seed_run_close(struct host_seed_run *run)
{
    if (run->pid > 0) {
        kill(run->pid, SIGKILL);
        waitpid(run->pid, NULL, 0);
    }
    run->pid = 0;
    if (run->outcome)
        munmap(run->outcome, sizeof *run->outcome);
    run->outcome = NULL;
    host_close(&run->input);
    host_close(&run->notes);
    host_close_all(run->output, HOST_STREAMS);
}
