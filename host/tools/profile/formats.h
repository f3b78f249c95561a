/* What a profile is written as. */
#ifndef HOST_TOOLS_PROFILE_FORMATS_H
#define HOST_TOOLS_PROFILE_FORMATS_H

#include <stdio.h>

#include "host/tools/profile/totals.h"

#define HOST_NOT_COUNTED "computation and stores through a raw pointer are not counted"

struct host_format {
    const char *name;
    const char
        *mark; /* the file's first bytes, by which a later run knows that it may replace it */
    bool (*write)(FILE *out, struct host_totals *totals); /* the rest; false with errno */
};

extern const struct host_format host_page_format, host_summary_format, host_trace_format;

/* The summary's members but for `pairs`, each followed by a comma. */
void host_summary_members(FILE *out, const struct host_totals *totals);

/* Five lines for standard error. */
void host_digest(FILE *out, const struct host_totals *totals, const char *folder);

#endif
