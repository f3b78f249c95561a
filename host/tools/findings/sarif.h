/*
 * --findings: a SARIF 2.1.0 log. It is made at once with no results, and each is added under a
 * lock. So it is whole however the job ends, and the runs of --explore, or a host program's board,
 * can add to the same file.
 */
#ifndef HOST_TOOLS_FINDINGS_SARIF_H
#define HOST_TOOLS_FINDINGS_SARIF_H

#include "host/tools/report/places.h"
#include "sim/segment/segment.h"

struct host_sarif_result {
    enum sim_finding finding;
    enum sim_level level;
    const char *message;
    const struct report_places *places;
    uint64_t fingerprint;  /* a result is left out if the log has one with the same */
    const char *directory; /* the paths of sources below it are written as relative */
    const char *program;   /* the location of a result that names no place */
};

bool host_sarif_create(const char *path, char error[SIM_ERROR_BYTES]);
bool host_sarif_add(const char *path, const struct host_sarif_result *result,
                    char error[SIM_ERROR_BYTES]);

#endif
