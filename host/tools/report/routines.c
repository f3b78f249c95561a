#include "host/tools/report/routines.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "host/tools/report/tracee.h"
#include "sim/abi/event.h"

/* The first that matches counts. The numbers are arguments, from 1 and after any context. */
static const struct routine {
    const char *pattern;
    enum report_routine_kind kind;
    enum report_effect effect;
    size_t address, bytes, pe, files;
    bool adds;
} routines[] = {
    {"shmem_*test*", .kind = REPORT_ROUTINE_POLLS, .address = 1},
    {"shmem_signal_fetch", .kind = REPORT_ROUTINE_POLLS, .address = 1},
    {"shmem_*_g", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 2},
    {"shmem_*_fetch", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 2},
    {"shmem_*_fetch_nbi", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 3},
    {"shmem_*_fetch_add", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 3, .adds = true},
    {"shmem_*_fetch_or", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 3},
    {"shmem_*_fadd", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 3, .adds = true},
    {"shmem_*_compare_swap", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 4},
    {"shmem_*_cswap", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 4},
    {"shmem_*swap", .kind = REPORT_ROUTINE_POLLS, .address = 1, .pe = 3},
    {"shmem_*_get", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 4},
    {"shmem_*_get_nbi", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 4},
    {"shmem_*iget*", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 6},
    {"shmem_*getmem*", .kind = REPORT_ROUTINE_POLLS, .address = 2, .bytes = 3, .pe = 4},
    {"shmem_get[0-9]*", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 4},
    {"shmem_ctx_get[0-9]*", .kind = REPORT_ROUTINE_POLLS, .address = 2, .pe = 4},
    {"e_read", .kind = REPORT_ROUTINE_POLLS},
    {"e_mutex_trylock", .kind = REPORT_ROUTINE_POLLS},
    {"sleep", .kind = REPORT_ROUTINE_SLEEPS},
    {"usleep", .kind = REPORT_ROUTINE_SLEEPS},
    {"nanosleep", .kind = REPORT_ROUTINE_SLEEPS},
    {"clock_nanosleep", .kind = REPORT_ROUTINE_SLEEPS},
    {"sched_yield", .kind = REPORT_ROUTINE_SLEEPS},
    {"e_wait", .kind = REPORT_ROUTINE_SLEEPS},
    {"poll", .kind = REPORT_ROUTINE_AWAITS_FILES, .files = 2},
    {"ppoll", .kind = REPORT_ROUTINE_AWAITS_FILES, .files = 2},
    {"select", .kind = REPORT_ROUTINE_AWAITS_FILES, .files = 1},
    {"pselect", .kind = REPORT_ROUTINE_AWAITS_FILES, .files = 1},
    {"shmem_*quiet", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_*fence", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_*my_pe", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_*n_pes", .kind = REPORT_ROUTINE_IS_IDLE},
    {"my_pe", .kind = REPORT_ROUTINE_IS_IDLE}, /* their old names, and Fortran's */
    {"p_my_pe", .kind = REPORT_ROUTINE_IS_IDLE},
    {"num_pes", .kind = REPORT_ROUTINE_IS_IDLE},
    {"p_num_pes", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_set_lock", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_clear_lock", .kind = REPORT_ROUTINE_IS_IDLE},
    {"e_mutex_lock", .kind = REPORT_ROUTINE_IS_IDLE},
    {"e_mutex_unlock", .kind = REPORT_ROUTINE_IS_IDLE},
    {"tsan_atomic*_fetch_add", .kind = REPORT_ROUTINE_IS_IDLE, .effect = REPORT_COUNTS},
    {"tsan_atomic*_fetch_sub", .kind = REPORT_ROUTINE_IS_IDLE, .effect = REPORT_COUNTS},
    {"tsan_atomic*_fetch_*", .kind = REPORT_ROUTINE_IS_IDLE, .effect = REPORT_LOADS},
    {"tsan_atomic*_load", .kind = REPORT_ROUTINE_IS_IDLE, .effect = REPORT_LOADS},
    {"tsan_atomic*exchange*", .kind = REPORT_ROUTINE_IS_IDLE, .effect = REPORT_LOADS},
    {"tsan_*", .kind = REPORT_ROUTINE_IS_IDLE}, /* the hooks of --race */
    {"epimesh_race_*", .kind = REPORT_ROUTINE_IS_IDLE},
    {"epimesh_*read*", .kind = REPORT_ROUTINE_IS_HOOK}, /* and of --chip */
    {"epimesh_*write*", .kind = REPORT_ROUTINE_IS_HOOK},
    {"epimesh_poll_point", .kind = REPORT_ROUTINE_TESTS_HOOK},
    {"epimesh_*", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_ptr", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_udcflush*", .kind = REPORT_ROUTINE_IS_IDLE},
    {"shmem_*", .kind = REPORT_ROUTINE_WORKS},
    {"e_write", .kind = REPORT_ROUTINE_WORKS},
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

static const struct routine *routine_of(const char *symbol)
{
    static const struct routine none = {.kind = REPORT_NO_ROUTINE};
    char name[SIM_NAME_BYTES];
    plain_name(symbol ? symbol : "", name);
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
        if (fnmatch(routines[i].pattern, name, 0) == 0)
            return &routines[i];
    return &none;
}

enum report_routine_kind report_routine_kind(const char *symbol)
{
    return routine_of(symbol)->kind;
}

bool report_routine_has_files(const char *symbol, const struct report_stepper *stepper)
{
    return (uint32_t)report_stepper_argument(stepper, routine_of(symbol)->files - 1) != 0;
}

/* 0 where the name does not say, or the value is no integer. */
static size_t bytes_of(const char *name, size_t word_bytes)
{
    static const struct {
        const char *pattern;
        size_t bytes;
    } types[] = {{"*longlong_*", 8}, {"*int64_*", 8},    {"*get64*", 8},     {"*signal*", 8},
                 {"*int_*", 4},      {"*int32_*", 4},    {"*get32*", 4},     {"*int4_*", 4},
                 {"*integer_*", 4},  {"*short_*", 2},    {"*int16_*", 2},    {"*char_*", 1},
                 {"*atomic64_*", 8}, {"*atomic32_*", 4}, {"*atomic16_*", 2}, {"*atomic8_*", 1}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (fnmatch(types[i].pattern, name, 0) == 0)
            return types[i].bytes;
    return strstr(name, "long_") || strstr(name, "size_") || strstr(name, "ptrdiff_") ? word_bytes
                                                                                      : 0;
}

struct report_read report_routine_read(const char *symbol, const struct report_stepper *stepper)
{
    const struct routine *routine = routine_of(symbol);
    struct report_read read = {.pe = REPORT_OWN_PE, .adds = routine->adds};
    plain_name(symbol, read.routine);
    if (!routine->address)
        return read;
    const size_t first = strstr(read.routine, "_ctx_") != NULL;
    read.address = report_stepper_argument(stepper, first + routine->address - 1);
    read.bytes = routine->bytes
                     ? (size_t)report_stepper_argument(stepper, first + routine->bytes - 1)
                     : bytes_of(read.routine, stepper->word_bytes);
    if (!routine->pe)
        return read;
    uint64_t pe = report_stepper_argument(stepper, first + routine->pe - 1);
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

struct report_decoded report_routine_access(const char *symbol,
                                            const struct report_stepper *stepper)
{
    const enum report_effect effect = routine_of(symbol)->effect;
    if (effect == REPORT_COMPUTES)
        return (struct report_decoded){.effect = effect};
    const size_t bytes = bytes_of(symbol, stepper->word_bytes);
    const uint64_t operand = report_stepper_argument(stepper, 1);
    const bool is_zero = (bytes == sizeof operand ? operand : (uint32_t)operand) == 0;
    return (struct report_decoded){is_zero ? REPORT_LOADS : effect,
                                   report_stepper_argument(stepper, 0), bytes};
}
