#include "host/tools/report/mappings.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

bool report_mappings_visit(pid_t pid, bool (*visit)(const struct report_mapping *, void *context),
                           void *context)
{
    char line[PATH_MAX + 128];
    snprintf(line, sizeof line, "/proc/%d/maps", (int)pid);
    FILE *maps = fopen(line, "re");
    if (!maps)
        return false;
    bool goes_on = true;
    while (goes_on && fgets(line, sizeof line, maps)) {
        struct report_mapping mapping;
        char sharing;
        int path_at = 0;
        line[strcspn(line, "\n")] = '\0';
        if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*3c%c %" SCNx64 " %*s %" SCNu64 " %n",
                   &mapping.start, &mapping.end, &sharing, &mapping.offset, &mapping.inode,
                   &path_at) != 5)
            continue;
        mapping.is_shared = sharing == 's';
        mapping.path = line + path_at;
        goes_on = visit(&mapping, context);
    }
    fclose(maps);
    return !goes_on;
}

/* The address that is sought comes in as the start. */
static bool lacks_address(const struct report_mapping *mapping, void *context)
{
    struct report_mapping *sought = context;
    if (sought->start < mapping->start || sought->start >= mapping->end)
        return true;
    *sought = *mapping;
    sought->path = NULL;
    return false;
}

bool report_mapping_at(pid_t pid, uint64_t address, struct report_mapping *mapping)
{
    mapping->start = address;
    return report_mappings_visit(pid, lacks_address, mapping);
}
