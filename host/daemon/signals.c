#include "host/daemon/signals.h"

static void interrupt(uv_signal_t *handle, int number)
{
    struct host_job *job = handle->data;
    if (!job->lends_terminal || (number != SIGINT && number != SIGQUIT))
        host_job_interrupt(job, number);
}

static void forward(uv_signal_t *handle, int number)
{
    host_job_signal(handle->data, number);
}

static void suspend(uv_signal_t *handle, int number)
{
    const struct host_job *job = handle->data;
    if (!job->lends_terminal)
        host_job_signal(job, SIGSTOP);
    uv_signal_stop(handle);
    raise(number);
    uv_signal_start(handle, suspend, number);
    if (!job->lends_terminal)
        host_job_signal(job, SIGCONT);
}

static const struct {
    int number;
    bool stays_ignored; /* as under nohup */
    uv_signal_cb act;
} passed[] = {
    {SIGINT, false, interrupt}, {SIGTERM, false, interrupt}, {SIGQUIT, false, interrupt},
    {SIGHUP, true, interrupt},  {SIGUSR1, false, forward},   {SIGUSR2, false, forward},
    {SIGTSTP, true, suspend},
};

_Static_assert(sizeof passed / sizeof *passed == HOST_PASSED_SIGNALS, "one handle a signal");

void host_signals_open(struct host_signals *signals, uv_loop_t *loop, struct host_job *job)
{
    for (size_t i = 0; i < HOST_PASSED_SIGNALS; i++) {
        uv_signal_init(loop, &signals->handles[i]);
        signals->handles[i].data = job;
        struct sigaction before;
        sigaction(passed[i].number, NULL, &before);
        if (!passed[i].stays_ignored || before.sa_handler != SIG_IGN)
            uv_signal_start(&signals->handles[i], passed[i].act, passed[i].number);
    }
}

void host_signals_close(struct host_signals *signals)
{
    for (size_t i = 0; i < HOST_PASSED_SIGNALS; i++)
        uv_close((uv_handle_t *)&signals->handles[i], NULL);
}
