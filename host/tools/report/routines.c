#include "host/tools/report/routines.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "host/tools/report/tracee.h"
#include "sim/abi/event.h"

enum {
    NONE = -1
};

/* The first that matches counts. The numbers say which argument is which, after any context. */
static const struct routine {
    const char *pattern;
    enum report_routine_kind kind;
    int address, pe;
} routines[] = {
    {"shmem_*test*", REPORT_ROUTINE_POLLS, 0, NONE},
    {"shmem_signal_fetch", REPORT_ROUTINE_POLLS, 0, NONE},
    {"shmem_*_g", REPORT_ROUTINE_POLLS, 0, 1},
    {"shmem_*_fetch", REPORT_ROUTINE_POLLS, 0, 1},
    {"shmem_*_fetch_nbi", REPORT_ROUTINE_POLLS, 1, 2},
    {"shmem_*_fetch_add", REPORT_ROUTINE_POLLS, 0, 2},
    {"shmem_*_fetch_or", REPORT_ROUTINE_POLLS, 0, 2},
    {"shmem_*_fadd", REPORT_ROUTINE_POLLS, 0, 2},
    {"shmem_*_compare_swap", REPORT_ROUTINE_POLLS, 0, 3},
    {"shmem_*_cswap", REPORT_ROUTINE_POLLS, 0, 3},
    {"shmem_*swap", REPORT_ROUTINE_POLLS, 0, 2},
    {"shmem_*_get", REPORT_ROUTINE_POLLS, 1, 3},
    {"shmem_*_get_nbi", REPORT_ROUTINE_POLLS, 1, 3},
    {"shmem_*iget*", REPORT_ROUTINE_POLLS, 1, 5},
    {"shmem_get[m0-9]*", REPORT_ROUTINE_POLLS, 1, 3},
    {"shmem_ctx_get[m0-9]*", REPORT_ROUTINE_POLLS, 1, 3},
    {"e_read", REPORT_ROUTINE_POLLS, NONE, NONE},
    {"e_mutex_trylock", REPORT_ROUTINE_POLLS, NONE, NONE},
    {"sleep", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"usleep", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"nanosleep", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"clock_nanosleep", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"sched_yield", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"e_wait", REPORT_ROUTINE_SLEEPS, NONE, NONE},
    {"poll", REPORT_ROUTINE_AWAITS_FILES, NONE, NONE},
    {"ppoll", REPORT_ROUTINE_AWAITS_FILES, NONE, NONE},
    {"select", REPORT_ROUTINE_AWAITS_FILES, NONE, NONE},
    {"pselect", REPORT_ROUTINE_AWAITS_FILES, NONE, NONE},
    {"shmem_*quiet", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_*fence", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_*my_pe", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_*n_pes", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_set_lock", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_clear_lock", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"e_mutex_lock", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"e_mutex_unlock", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"tsan_*", REPORT_ROUTINE_IS_IDLE, NONE, NONE},         /* the hooks of --race */
    {"epimesh_*read*", REPORT_ROUTINE_IS_HOOK, NONE, NONE}, /* and of --chip */
    {"epimesh_*write*", REPORT_ROUTINE_IS_HOOK, NONE, NONE},
    {"epimesh_*", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_ptr", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_udcflush*", REPORT_ROUTINE_IS_IDLE, NONE, NONE},
    {"shmem_*", REPORT_ROUTINE_WORKS, NONE, NONE},
    {"e_write", REPORT_ROUTINE_WORKS, NONE, NONE},
};

/* A symbol may be an alias: "__sched_yield", "pshmem_quiet", or Fortran's "shmem_quiet_". */
static void plain_name(const char *symbol, char name[SIM_NAME_BYTES])
{
    symbol += strspn(symbol, "_");
    symbol += strncmp(symbol, "pshmem", strlen("pshmem")) == 0;
    size_t length = strcspn(symbol, "@.");
    length -= length > 0 && symbol[length - 1] == '_';
    snprintf(name, SIM_NAME_BYTES, "%.*s", (int)length, symbol);
}

static const struct routine *routine_named(const char *name)
{
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
        if (fnmatch(routines[i].pattern, name, 0) == 0)
            return &routines[i];
    return NULL;
}

enum report_routine_kind report_routine_kind(const char *symbol)
{
    char name[SIM_NAME_BYTES];
    plain_name(symbol ? symbol : "", name);
    const struct routine *routine = routine_named(name);
    return routine ? routine->kind : REPORT_NO_ROUTINE;
}

bool report_routine_has_files(const char *symbol, const struct report_stepper *stepper)
{
    return (uint32_t)report_stepper_argument(stepper, strstr(symbol, "poll") ? 1 : 0) != 0;
}

/* 0 where the name does not say, or the value is no integer. */
static size_t bytes_of(const char *name, size_t word_bytes)
{
    static const struct {
        const char *pattern;
        size_t bytes;
    } types[] = {{"*longlong_*", 8}, {"*int64_*", 8}, {"*get64*", 8},  {"*signal*", 8},
                 {"*int_*", 4},      {"*int32_*", 4}, {"*get32*", 4},  {"*int4_*", 4},
                 {"*integer_*", 4},  {"*short_*", 2}, {"*int16_*", 2}, {"*char_*", 1}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (fnmatch(types[i].pattern, name, 0) == 0)
            return types[i].bytes;
    return strstr(name, "long_") || strstr(name, "size_") || strstr(name, "ptrdiff_") ? word_bytes
                                                                                      : 0;
}

struct report_read report_routine_read(const char *symbol, const struct report_stepper *stepper)
{
    enum {
        GETMEM_BYTES = 2
    };
    struct report_read read = {.pe = REPORT_OWN_PE};
    plain_name(symbol, read.routine);
    const struct routine *routine = routine_named(read.routine);
    if (!routine || routine->address == NONE)
        return read;
    const size_t first = strstr(read.routine, "_ctx_") != NULL;
    read.address = report_stepper_argument(stepper, first + (size_t)routine->address);
    read.bytes = strstr(read.routine, "getmem")
                     ? (size_t)report_stepper_argument(stepper, first + GETMEM_BYTES)
                     : bytes_of(read.routine, stepper->word_bytes);
    if (routine->pe == NONE)
        return read;
    uint64_t pe = report_stepper_argument(stepper, first + (size_t)routine->pe);
    if (symbol[strlen(symbol) - 1] == '_') /* Fortran passes its address */
        report_tracee_read(stepper->thread, pe, &pe, sizeof(int32_t));
    const bool is_world = !first || report_stepper_argument(stepper, 0) == SIM_CTX_DEFAULT;
    read.pe = is_world ? (int32_t)pe : REPORT_UNKNOWN_PE;
    return read;
}

struct report_read report_host_read(const struct report_stepper *stepper)
{
    enum {
        ROW = 1,
        COL,
        OFFSET,
        BUFFER,
        BYTES
    };
    return (struct report_read){.routine = "e_read",
                                .address = report_stepper_argument(stepper, OFFSET),
                                .bytes = (size_t)report_stepper_argument(stepper, BYTES),
                                .row = (uint32_t)report_stepper_argument(stepper, ROW),
                                .col = (uint32_t)report_stepper_argument(stepper, COL),
                                .buffer = report_stepper_argument(stepper, BUFFER)};
}
