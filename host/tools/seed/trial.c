#include "host/tools/seed/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/cmd/oshrun/run.h"

static bool streams_are_one_file(void)
{
    struct stat out, err;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

static _Noreturn void run(const struct host_trial *trial, struct host_request *request, int input,
                          pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int *const output = trial->output;
    if (getppid() != parent || dup2(input, STDIN_FILENO) < 0 ||
        dup2(output[HOST_STDOUT], STDOUT_FILENO) < 0 ||
        dup2(output[output[HOST_STDERR] < 0 ? HOST_STDOUT : HOST_STDERR], STDERR_FILENO) < 0)
        _exit(SIM_EXIT_FAILURE);
    closefrom(STDERR_FILENO + 1); /* the other trials' inputs must be able to end */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    request->options |= SIM_OPTION_SEED;
    request->seed = trial->seed;
    _exit(host_run(request));
}

bool host_trial_start(struct host_trial *trial, struct host_request *request, uint64_t seed,
                      char error[SIM_ERROR_BYTES])
{
    const bool shared = streams_are_one_file();
    *trial = (struct host_trial){.seed = seed,
                                 .output = {memfd_create("output", MFD_CLOEXEC),
                                            shared ? -1 : memfd_create("error", MFD_CLOEXEC)}};
    int ends[2] = {-1, -1};
    const pid_t parent = getpid();
    const bool ready = trial->output[HOST_STDOUT] >= 0 &&
                       (shared || trial->output[HOST_STDERR] >= 0) && pipe2(ends, O_CLOEXEC) == 0;
    const pid_t pid = ready ? fork() : -1;
    if (pid == 0)
        run(trial, request, ends[0], parent);
    const int cause = errno;
    host_close(&ends[0]);
    trial->input = ends[1];
    if (pid < 0) {
        host_trial_close(trial);
        return host_fail(error, "cannot start a run: %s", strerror(cause));
    }
    trial->pid = pid;
    fcntl(trial->input, F_SETFL, O_NONBLOCK);
    return true;
}

bool host_trial_feed(struct host_trial *trial, const struct host_trial_input *input)
{
    while (trial->input >= 0 && trial->fed < input->bytes.size) {
        const ssize_t written =
            write(trial->input, input->bytes.data + trial->fed, input->bytes.size - trial->fed);
        if (written < 0 && errno == EAGAIN)
            return false;
        if (written < 0)
            host_close(&trial->input);
        else
            trial->fed += (size_t)written;
    }
    if (input->ended)
        host_close(&trial->input);
    return trial->input >= 0;
}

void host_trial_show(const struct host_trial *trial)
{
    for (int stream = 0; stream < HOST_STREAMS && trial->output[stream] >= 0; stream++) {
        FILE *const to = stream == HOST_STDOUT ? stdout : stderr;
        char bytes[BUFSIZ];
        ssize_t size;
        for (off_t at = 0; (size = pread(trial->output[stream], bytes, sizeof bytes, at)) > 0;
             at += size)
            fwrite(bytes, 1, (size_t)size, to);
        fflush(to);
    }
}

void host_trial_close(struct host_trial *trial)
{
    if (trial->pid > 0) {
        kill(trial->pid, SIGKILL);
        waitpid(trial->pid, NULL, 0);
    }
    trial->pid = 0;
    host_close(&trial->input);
    host_close(&trial->output[HOST_STDOUT]);
    host_close(&trial->output[HOST_STDERR]);
}
