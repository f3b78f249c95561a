/* Replaces the markup in a core's report by names. */
#include "host/tools/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/places.h"
#include "host/tools/report/stack.h"
#include "sim/abi/markup.h"
#include "sim/util/proc.h"

/* `markup` is what stands between the delimiters. False if it is not markup after all. */
static bool expand_one(FILE *out, struct report_symbols *symbols, char *markup, pid_t author)
{
    char *rest = strchr(markup, ' ');
    if (!rest)
        return false;
    *rest++ = '\0';
    const pid_t pid = (pid_t)strtol(rest, &rest, 10);
    const uint64_t address = strtoull(rest, &rest, 0);
    if (pid <= 0)
        return false;

    if (strcmp(markup, "site") == 0) {
        report_site(out, symbols, pid, address, *rest ? rest + 1 : NULL);
    } else if (strcmp(markup, "origin") == 0) {
        report_origin(out, symbols, pid, address);
    } else if (strcmp(markup, "label") == 0 && *rest) {
        fputs(rest + 1, out);
        report_note_label(rest + 1);
    } else if (strcmp(markup, "variable") == 0) {
        if (!report_variable(out, symbols, pid, address, strtoull(rest, NULL, 0)))
            fprintf(out, "%#" PRIx64, address);
    } else if (strcmp(markup, "stack") == 0) {
        if (author > 0 && pid != SIM_PROC_SELF && sim_proc_status(pid).process == author)
            report_stack(out, symbols, pid, address);
        else
            fputs("    no stack: cannot find the thread in the PE's process\n", out);
    } else {
        return false;
    }
    return true;
}

void report_expand(FILE *out, const char *text, pid_t author)
{
    /* The text lies in memory that the program can overwrite. */
    char copy[SIM_REPORT_BYTES] = "";
    memcpy(copy, text, strnlen(text, sizeof copy - 1));

    struct report_symbols *symbols = report_symbols_new();
    const char *rest = copy;
    for (const char *open; (open = strstr(rest, SIM_MARKUP_OPEN));) {
        fwrite(rest, 1, (size_t)(open - rest), out);
        rest = open + 1;
        const size_t length = strcspn(rest, SIM_MARKUP_BOTH);
        if (rest[length] != *SIM_MARKUP_CLOSE) /* it was cut short, with a long text */
            continue;
        char markup[256];
        snprintf(markup, sizeof markup, "%.*s", (int)length, rest);
        if (expand_one(out, symbols, markup, author))
            rest += length + 1;
    }
    fputs(rest, out);
    report_symbols_free(symbols);
}
