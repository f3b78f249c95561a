/* What a COPRTHR host leaves in each core's SRAM, where the eSDK's loader keeps its arguments. */
#ifndef HOST_SDK_COPRTHR_LAUNCH_H
#define HOST_SDK_COPRTHR_LAUNCH_H

#include <stdint.h>

enum {
    COPRTHR_LAUNCH_AT = 0x60
};

/* Addresses as the cores use them. */
struct coprthr_launch {
    uint32_t argument, function;
};

#endif
