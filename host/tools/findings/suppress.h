/* Files of lines NAME:PATTERN, for findings that the user knows of and does not want to see. */
#ifndef HOST_TOOLS_FINDINGS_SUPPRESS_H
#define HOST_TOOLS_FINDINGS_SUPPRESS_H

#include "host/tools/report/places.h"
#include "sim/segment/segment.h"

struct host_suppression {
    enum sim_finding finding;
    char *pattern;
};

/* Zeroed, it is empty. */
struct host_suppressions {
    struct host_suppression *list;
    size_t count;
};

/* Adds a file's lines. `error` gives the number of a line that is wrong. */
bool host_suppressions_read(struct host_suppressions *suppressions, const char *path,
                            char error[SIM_ERROR_BYTES]);
void host_suppressions_free(struct host_suppressions *suppressions);

bool host_suppressions_name(const struct host_suppressions *suppressions, enum sim_finding finding);

/* Whether a pattern matches a function or a file in any frame of the finding's places. */
bool host_suppresses_place(const struct host_suppressions *suppressions, enum sim_finding finding,
                           const struct report_places *places);

/* The first of its variables that a pattern matches, or null. */
const struct report_named *host_suppressed_variable(const struct host_suppressions *suppressions,
                                                    enum sim_finding finding,
                                                    const struct report_places *places);

#endif
