/* Inside COPRTHR's host library, which lies on e-hal. */
#ifndef HOST_SDK_COPRTHR_DEVICE_H
#define HOST_SDK_COPRTHR_DEVICE_H

#define COPRTHR_LIBRARY
#pragma GCC visibility push(default)
#include "host/sdk/coprthr/include/coprthr.h"
#pragma GCC visibility pop

#include "host/sdk/hal/hal.h"

struct coprthr_mem {
    uintptr_t address;
    size_t bytes;
};

struct coprthr_symbol {
    const char *path; /* its program's */
    uint32_t address;
};

/* Says why not. */
bool coprthr_is_open(const char *caller, int dd);

/* Ends whatever is running. */
void coprthr_cancel(const char *caller);

#endif
