#include "sim/segment/profile_counters.h"

#include <sys/stat.h>

#include "sim/segment/mapping.h"
#include "sim/util/clock.h"

struct sim_counters *sim_counters_map(const struct sim_segment *segment, uint32_t slot)
{
    const struct sim_header *const header = segment->header;
    const uint64_t index = sim_slot_row(header, slot) * header->cols + sim_slot_col(header, slot);
    const uint64_t at = header->areas[SIM_AREA_PROFILE].at + index * SIM_COUNTERS_BYTES;
    return sim_mapping_open(segment->fd, at, SIM_COUNTERS_BYTES, 0);
}

uint64_t sim_counters_stamp(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? sim_nanoseconds(status.st_mtim)
                                                               : 0;
}
