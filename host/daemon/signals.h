/* Passes the signals that oshrun gets on to its job, whose cores are not in its process group. */
#ifndef HOST_DAEMON_SIGNALS_H
#define HOST_DAEMON_SIGNALS_H

#include "host/daemon/job.h"

enum {
    HOST_PASSED_SIGNALS = 7
};

struct host_signals {
    uv_signal_t handles[HOST_PASSED_SIGNALS];
};

void host_signals_open(struct host_signals *signals, uv_loop_t *loop, struct host_job *job);
void host_signals_close(struct host_signals *signals);

#endif
