#include "sim/segment/profile_counters.h"

#include <sys/stat.h>
#include <time.h>

#include "sim/segment/mapping.h"

struct sim_counters *sim_counters_map(const struct sim_segment *segment, uint32_t slot)
{
    const struct sim_header *const header = segment->header;
    const uint64_t index = sim_slot_row(header, slot) * header->cols + sim_slot_col(header, slot);
    const uint64_t at = header->areas[SIM_AREA_PROFILE].at + index * SIM_COUNTERS_BYTES;
    return sim_mapping_open(segment->fd, at, SIM_COUNTERS_BYTES, 0);
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t sim_counters_stamp(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? nanoseconds(status.st_mtim) : 0;
}

uint64_t sim_counters_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds(now);
}
