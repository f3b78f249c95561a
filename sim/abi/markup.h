/*
 * Markup in a report; sim/pe/report.h lists the kinds. It stands between two control characters,
 * so no ordinary text is markup, and sim_say_text takes them out of text that the user gave.
 */
#ifndef SIM_ABI_MARKUP_H
#define SIM_ABI_MARKUP_H

#define SIM_MARKUP_OPEN "\002"
#define SIM_MARKUP_CLOSE "\003"
#define SIM_MARKUP_BOTH SIM_MARKUP_OPEN SIM_MARKUP_CLOSE
#define SIM_MARKUP(format) SIM_MARKUP_OPEN format SIM_MARKUP_CLOSE

/* From here up, a "pid" in markup stands for a file that `file` has named. */
enum {
    SIM_MARKUP_FIRST_FILE = 1 << 29
};

#endif
