/* The specification's environment variables. Each SHMEM_ name has a deprecated SMA_ twin. */
#ifndef SIM_SEGMENT_SETTINGS_H
#define SIM_SEGMENT_SETTINGS_H

#include <stdio.h>

#include "sim/segment/segment.h"

enum sim_setting {
    SIM_SETTING_VERSION,
    SIM_SETTING_INFO,
    SIM_SETTING_SYMMETRIC_SIZE,
    SIM_SETTING_DEBUG,
    SIM_SETTINGS
};

/* Null if it is not set. */
const char *sim_setting(enum sim_setting setting);

/* The heap size that the environment asks for, or that mesh's default. False if it is no size. */
bool sim_setting_heap_bytes(uint32_t rows, uint32_t cols, uint64_t *bytes,
                            char error[SIM_ERROR_BYTES]);

/* Reads "20m", "3.1M" or ".5gb" as the specification does. */
bool sim_parse_size(const char *text, uint64_t *bytes);

void sim_settings_describe(FILE *stream);

#endif
