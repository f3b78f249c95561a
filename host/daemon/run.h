/* One job on a private mesh, with this process's standard streams and signals. */
#ifndef HOST_DAEMON_RUN_H
#define HOST_DAEMON_RUN_H

#include "host/daemon/request.h"

/* Plans the request, runs it, and returns its exit status. May be called again. */
int host_run(struct host_request *request);

#endif
