#include "host/tools/profile/instructions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/util.h"

struct host_estimated_program {
    struct host_estimated_program *next;
    char *path;
    uint64_t modified;
    struct host_chip_code *code;    /* or null */
    struct host_computation **rows; /* of each piece, once it has run */
};

static void note_lack(struct host_instructions *instructions, const char *path, const char *why)
{
    if (!instructions->lack)
        instructions->lack = host_format("%s %s", basename(path), why);
}

static struct host_estimated_program *program_of(struct host_instructions *instructions,
                                                 const struct sim_counters_image *image)
{
    struct host_estimated_program *program = instructions->programs;
    for (; program; program = program->next)
        if (program->modified == image->modified && strcmp(program->path, image->path) == 0)
            return program;
    program = host_allocate(1, sizeof *program);
    program->path = host_format("%s", image->path);
    program->modified = image->modified;
    const char *why = "has changed since it ran";
    if (sim_counters_stamp(image->path) == image->modified)
        program->code = host_chip_code_read(image->path, &why);
    if (!program->code)
        note_lack(instructions, image->path, why);
    program->next = instructions->programs;
    return instructions->programs = program;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static struct host_computation *row_of(struct host_instructions *instructions,
                                       const struct host_piece *piece)
{
    const struct host_routine *const cost = host_routine_find(piece);
    struct host_computation **link = &instructions->first;
    for (; *link; link = &(*link)->next)
        if ((*link)->cost == cost && same_text((*link)->place, piece->place) &&
            same_text((*link)->routine, piece->routine))
            return *link;
    *link = host_allocate(1, sizeof **link);
    **link =
        (struct host_computation){.place = piece->place, .routine = piece->routine, .cost = cost};
    return *link;
}

static double add_run(struct host_instructions *instructions,
                      struct host_estimated_program *program,
                      const struct sim_counters_probe *probes)
{
    size_t count = 0;
    const struct host_piece *const pieces = host_chip_code_run(program->code, probes, &count);
    if (!program->rows)
        program->rows = host_allocate(count + 1, sizeof(struct host_computation *));
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const double runs = round(pieces[i].runs);
        if (runs == 0)
            continue;
        if (!program->rows[i])
            program->rows[i] = row_of(instructions, &pieces[i]);
        struct host_computation *const row = program->rows[i];
        const double each =
            row->cost ? host_routine_cost(row->cost, &pieces[i]) : pieces[i].instructions;
        row->calls += row->routine ? runs : 0;
        row->instructions += runs * each;
        total += runs * each;
    }
    instructions->estimated++;
    return total;
}

/* A wild store may have hit the counters, so nothing in them is trusted. */
double host_instructions_add(struct host_instructions *instructions,
                             const struct sim_counters *counters)
{
    double total = 0;
    for (uint32_t i = 0; i < counters->image_count && i < SIM_COUNTERS_IMAGES; i++) {
        struct sim_counters_image image = counters->images[i];
        image.path[sizeof image.path - 1] = '\0';
        struct host_estimated_program *const program =
            image.is_chip_program ? program_of(instructions, &image) : NULL;
        if (!program || !program->code)
            continue;
        if (image.first_probe <= SIM_COUNTERS_PROBES &&
            host_chip_code_probe_count(program->code) <= SIM_COUNTERS_PROBES - image.first_probe)
            total += add_run(instructions, program, &counters->probes[image.first_probe]);
        else
            note_lack(instructions, image.path, "has more probes than a core has counters");
    }
    instructions->total += total;
    instructions->most_on_a_core = fmax(instructions->most_on_a_core, total);
    return total;
}

void host_instructions_free(struct host_instructions *instructions)
{
    for (struct host_computation *row; (row = instructions->first); free(row))
        instructions->first = row->next;
    for (struct host_estimated_program *program; (program = instructions->programs);
         free(program)) {
        instructions->programs = program->next;
        host_chip_code_free(program->code);
        free(program->rows);
        free(program->path);
    }
    free(instructions->lack);
}
