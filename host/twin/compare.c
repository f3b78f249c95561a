#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static bool is_same_source(Dwarf_Die *one, Dwarf_Die *other)
{
    char *const paths[] = {host_source_of(one), host_source_of(other)};
    struct stat first, second;
    const bool same = stat(paths[0], &first) == 0 && stat(paths[1], &second) == 0 &&
                      first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    free(paths[0]);
    free(paths[1]);
    return same;
}

static bool uses_hal(const struct host_program *host, const Dwarf_CU *unit)
{
    for (const struct host_declaration *each = host->declarations;
         each < host->declarations + host->count; each++)
        if (each->die.cu == unit &&
            (strcmp(each->name, "e_epiphany_t") == 0 || strcmp(each->name, "e_mem_t") == 0))
            return true;
    return false;
}

/*
 * Where both sides compile one source file, as of an interpreter, each has its own copies of that
 * file's structs. They cross only if a file that talks to the chip has them too.
 */
static bool stays_private(const struct host_program *host, const char *core_program,
                          const char *name)
{
    struct host_program core = host_program_open(core_program, false);
    bool is_common = false, talks = false;
    for (struct host_declaration *each = host->declarations;
         each < host->declarations + host->count; each++) {
        if (strcmp(each->name, name) != 0)
            continue;
        talks |= uses_hal(host, each->die.cu);
        for (struct host_declaration *its = core.declarations; its < core.declarations + core.count;
             its++)
            is_common |= strcmp(its->name, name) == 0 && is_same_source(&each->die, &its->die);
    }
    host_program_close(&core);
    return is_common && !talks;
}

static void report(struct host_job *job, const char *name, const char *on_chip, const char *on_host)
{
    struct host_finding *const finding = host_finding_new(SIM_FINDING_STRUCT_LAYOUT);
    report_note_label(name); /* by which it is told from others, and can be suppressed */
    fprintf(finding->out,
            "epimesh: the host and its cores both use struct %s, and on a board their layouts "
            "differ\n",
            name);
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
    struct host_program host = host_program_open(map.struct_count > 0 ? host_program : NULL, false);
    host_structs_list(&host, out);
    fclose(out);
    for (char *rest = list, *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *const on_host = strchr(line, ' ') + 1;
        char *const name = host_format("%.*s", (int)strcspn(on_host, " "), on_host);
        for (size_t i = 0; i < map.struct_count && job->phase == HOST_JOB_RUNNING; i++)
            if (strcmp(map.structs[i], on_host) != 0 && is_same_struct(map.structs[i], on_host) &&
                !stays_private(&host, core_program, name))
                report(job, name, map.structs[i], on_host);
        free(name);
    }
    host_program_close(&host);
    free(list);
    sim_sram_map_free(&map);
}
