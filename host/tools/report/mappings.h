/* A process's address space, from /proc. */
#ifndef HOST_TOOLS_REPORT_MAPPINGS_H
#define HOST_TOOLS_REPORT_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct report_mapping {
    uint64_t start, end;
    uint64_t offset, inode; /* in its file, and of that */
    bool is_shared;
    const char *path; /* lasts only for the visit */
};

/* In rising order, until `visit` returns false. Returns whether it did. */
bool report_mappings_visit(pid_t pid, bool (*visit)(const struct report_mapping *, void *context),
                           void *context);

bool report_mapping_at(pid_t pid, uint64_t address, struct report_mapping *mapping);

#endif
