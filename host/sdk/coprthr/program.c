/* Core programs and their functions. */
#include <string.h>
#include <sys/queue.h>

#include "host/sdk/coprthr/device.h"
#include "sim/util/elf.h"

/* COPRTHR has no call that frees either, so each is made once and kept. */
struct function {
    struct coprthr_symbol symbol;
    SLIST_ENTRY(function) link;
};

struct coprthr_program {
    char *path;
    SLIST_HEAD(, function) functions;
    SLIST_ENTRY(coprthr_program) link;
};

static SLIST_HEAD(, coprthr_program) programs;

coprthr_program_t coprthr_cc_read_bin(const char *path, int flags)
{
    (void)flags;
    char error[SIM_ERROR_BYTES] = "the program has no name";
    char *absolute = path && sim_chip_of_program(path, error) ? realpath(path, NULL) : NULL;
    if (!absolute) {
        hal_fail(__func__, "%s", error);
        return NULL;
    }
    coprthr_program_t program = SLIST_FIRST(&programs);
    while (program && strcmp(program->path, absolute) != 0)
        program = SLIST_NEXT(program, link);
    if (program) {
        free(absolute);
        return program;
    }
    program = host_allocate(1, sizeof *program);
    program->path = absolute;
    SLIST_INSERT_HEAD(&programs, program, link);
    return program;
}

coprthr_sym_t coprthr_getsym(coprthr_program_t program, const char *name)
{
    if (!program || !name) {
        hal_fail(__func__, "the program or the name is null");
        return NULL;
    }
    const uint32_t address = (uint32_t)sim_elf_function(program->path, name);
    if (!address) {
        hal_fail(__func__, "%s has no function %s", program->path, name);
        return NULL;
    }
    struct function *function = SLIST_FIRST(&program->functions);
    while (function && function->symbol.address != address)
        function = SLIST_NEXT(function, link);
    if (!function) {
        function = host_allocate(1, sizeof *function);
        function->symbol = (struct coprthr_symbol){program->path, address};
        SLIST_INSERT_HEAD(&program->functions, function, link);
    }
    return &function->symbol;
}
