/* What the user has asked to be done about findings. */
#ifndef HOST_TOOLS_FINDINGS_POLICY_H
#define HOST_TOOLS_FINDINGS_POLICY_H

#include "host/daemon/options.h"
#include "host/tools/findings/suppress.h"

struct host_policy {
    enum sim_level levels[SIM_FINDINGS];
    bool is_strict, keeps_going;
    struct host_suppressions suppressions;
    char *sarif;         /* the path of --findings, or null */
    const char *program; /* the request's, or "." if no oshrun started it */
};

extern const struct host_option host_policy_options[];

/* Reads it from the options that the request was given. It must be freed even if that fails. */
bool host_policy_read(struct host_policy *policy, const struct host_request *request,
                      char error[SIM_ERROR_BYTES]);
void host_policy_free(struct host_policy *policy);

/* The level for a PE to act on. It asks the daemon at SIM_LEVEL_WARN, and decides alone otherwise.
 */
enum sim_level host_policy_level_in_pe(const struct host_policy *policy, enum sim_finding finding);

#endif
