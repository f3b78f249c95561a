#include "sim/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/debug.h"
#include "sim/quit.h"
#include "sim/self.h"

void sim_fail(int status, const char *format, ...)
{
    char text[SIM_REPORT_BYTES] = "epimesh: ";
    const size_t prefix = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + prefix, sizeof text - prefix - 1, format, arguments);
    va_end(arguments);
    text[strlen(text)] = '\n';

    sim_quit_flush();
    if (!sim_self.daemon_pid || !sim_self.desk || sim_self.forked) {
        fputs(text, stderr);
        _exit(status);
    }
    memcpy(sim_self.desk->report, text, sizeof text);
    sim_debug_hand_in_report(status);
    for (;;)
        pause();
}
