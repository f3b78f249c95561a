/* What the library prints: reasons for failures, and traces. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "host/sdk/hal/hal.h"

static e_hal_diag_t host_level;
static e_loader_diag_t loader_level;

__attribute__((format(printf, 2, 0))) static void print_line(const char *caller, const char *format,
                                                             va_list arguments)
{
    const int saved = errno;
    char line[2 * SIM_ERROR_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "%s: %s(): %s\n", program_invocation_short_name, caller, line);
    errno = saved;
}

int hal_fail(const char *caller, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(caller, format, arguments);
    va_end(arguments);
    return E_ERR;
}

void hal_trace(e_hal_diag_t level, const char *caller, const char *format, ...)
{
    if (level > host_level)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(caller, format, arguments);
    va_end(arguments);
}

e_hal_diag_t e_set_host_verbosity(e_hal_diag_t verbose)
{
    const e_hal_diag_t old = host_level;
    host_level = verbose;
    return old;
}

e_loader_diag_t e_set_loader_verbosity(e_loader_diag_t verbose)
{
    const e_loader_diag_t old = loader_level;
    loader_level = verbose;
    host_level = (e_hal_diag_t)verbose;
    return old;
}
