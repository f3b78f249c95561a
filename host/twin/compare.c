#include <stdlib.h>
#include <string.h>

#include "host/daemon/job.h"
#include "host/tools/findings/findings.h"
#include "host/twin/structs.h"
#include "sim/segment/sram_map.h"

/* Both are "NAME BYTES MEMBER=OFFSET...". Whether they differ in their numbers at most. */
static bool is_same_struct(const char *one, const char *other)
{
    static const char digits[] = "0123456789";
    while (*one && *one == *other) {
        const bool number_follows = *one == '=' || *one == ' '; /* no name starts with a digit */
        one++, other++;
        if (number_follows) {
            one += strspn(one, digits);
            other += strspn(other, digits);
        }
    }
    return *one == *other;
}

static void report(struct host_job *job, const char *on_chip, const char *on_host)
{
    struct host_finding *const finding = host_finding_new(SIM_FINDING_STRUCT_LAYOUT);
    char *const name = host_format("%.*s", (int)strcspn(on_chip, " "), on_chip);
    report_note_label(name); /* by which it is told from others, and can be suppressed */
    fprintf(finding->out,
            "epimesh: the host and its cores both use struct %s, and on a board their layouts "
            "differ\n",
            name);
    free(name);
    fputs("  ", finding->out);
    host_struct_explain(finding->out, on_chip, "the host", on_host, "\n  ");
    fputc('\n', finding->out);
    host_job_report_finding(job, finding);
}

void host_structs_compare(struct host_job *job, const char *core_program, const char *host_program)
{
    struct sim_sram_map map;
    if (!sim_sram_map_read(&map, core_program))
        return;
    char *list = NULL;
    size_t bytes;
    FILE *const out = host_check_memory(open_memstream(&list, &bytes));
    struct host_program host = host_program_open(map.struct_count > 0 ? host_program : NULL);
    host_structs_list(&host, out);
    host_program_close(&host);
    fclose(out);
    for (char *rest = list, *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *const on_host = strchr(line, ' ') + 1;
        for (size_t i = 0; i < map.struct_count && job->phase == HOST_JOB_RUNNING; i++)
            if (strcmp(map.structs[i], on_host) != 0 && is_same_struct(map.structs[i], on_host))
                report(job, map.structs[i], on_host);
    }
    free(list);
    sim_sram_map_free(&map);
}
