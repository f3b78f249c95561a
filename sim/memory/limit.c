#include "sim/memory/limit.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/pe/self.h"

void sim_limit_met(enum sim_limit limit, const char *format, ...)
{
    const uint32_t bit = UINT32_C(1) << limit;
    if (__atomic_fetch_or(&sim_self.segment.common->limits_met, bit, __ATOMIC_RELAXED) & bit)
        return;
    const int saved = errno;
    char text[SIM_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "epimesh: warning: %s\n", text);
    errno = saved;
}
