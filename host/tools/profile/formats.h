/* What a profile is written as. */
#ifndef HOST_TOOLS_PROFILE_FORMATS_H
#define HOST_TOOLS_PROFILE_FORMATS_H

#include "host/tools/profile/totals.h"
#include "host/util/json.h"

static inline const char *host_not_counted(const struct host_totals *totals)
{
    return totals->subject->segment->header->map == SIM_MAP_EXACT
               ? "computation is not counted, nor pointers in code without hooks"
               : "computation and stores through a raw pointer are not counted";
}

struct host_format {
    const char *name;
    const char *mark; /* its first bytes, which tell a later run that it may replace the file */
    bool (*write)(FILE *out, struct host_totals *totals); /* the rest; false with errno */
};

extern const struct host_format host_page_format, host_summary_format, host_trace_format;

/* The summary's members but for `pairs`; and one element of that, by its index in totals->pairs. */
void host_summary_members(struct host_json *json, const struct host_totals *totals);
void host_summary_pair(struct host_json *json, const struct host_totals *totals, size_t pair);

/* A few lines for standard error. */
void host_digest(FILE *out, const struct host_totals *totals, const char *folder);

/* A core's member "sram", if its program has a twin. */
void host_summary_sram(struct host_json *json, const struct host_subject *subject, uint32_t pe);

#endif
