#include "sim/pe/streams.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/single_threaded.h>

#include "sim/pe/self.h"
#include "sim/util/proc.h"
#include "sim/util/string.h"

extern void *cxx_cout[] __asm__("_ZSt4cout") SIM_IF_LINKED;

/* What gfortran passes for an INQUIRE statement, as far as FILE=. Flags say what else is there. */
struct inquiry {
    int32_t flags, unit;
    const char *source;
    int32_t line;
    size_t message_length;
    char *message;
    int32_t *iostat, *exist, *opened, *number, *named;
    void *next_record, *record_length, *position;
    const char *file;
    size_t file_length;
};

enum {
    INQUIRE_ERR = 1 << 2,
    INQUIRE_NUMBER = 1 << 9,
    INQUIRE_FILE = 1 << 14,
    NO_UNIT = -1,
    OUTPUT_UNIT = 6,
};

extern void fortran_inquire(struct inquiry *inquiry) __asm__("_gfortran_st_inquire") SIM_IF_LINKED;

#ifdef __GLIBC__
/*
 * glibc exports its list of streams, but has no header for it. fflush(NULL) is no use here: it
 * locks input streams too, and so waits for ever for a thread that is blocked in fgets.
 */
extern void *first_stream(void) __asm__("_IO_iter_begin");
extern void *end_of_streams(void) __asm__("_IO_iter_end");
extern void *next_stream(void *iterator) __asm__("_IO_iter_next");
extern FILE *stream_at(void *iterator) __asm__("_IO_iter_file");
extern void lock_streams(void) __asm__("_IO_list_lock");
extern void unlock_streams(void) __asm__("_IO_list_unlock");

static void flush_each(int (*flush)(FILE *stream))
{
    for (void *at = first_stream(); at != end_of_streams(); at = next_stream(at))
        if (__fwriting(stream_at(at)) && __fpending(stream_at(at)) > 0)
            flush(stream_at(at));
}

static int flush_unless_in_use(FILE *stream)
{
    if (ftrylockfile(stream) == 0) {
        fflush(stream);
        funlockfile(stream);
    }
    return 0;
}

static void flush_c_beside_threads(void *unused)
{
    (void)unused;
    lock_streams();
    flush_each(flush_unless_in_use);
    unlock_streams();
}

static void flush_c_last(bool alone, sim_attempt *attempt)
{
    if (alone)
        flush_each(fflush_unlocked); /* a parked thread may hold a lock, between two calls */
    else
        attempt(flush_c_beside_threads, NULL);
}
#else
/* musl hides its list, so the other streams wait for an attempt that can be given up. */
static void flush_c_beside_threads(void *unused)
{
    (void)unused;
    fflush(stdout);
}

static void flush_all(void *unused)
{
    (void)unused;
    fflush(NULL);
}

static void flush_c_last(bool alone, sim_attempt *attempt)
{
    (void)alone;
    attempt(flush_all, NULL);
}
#endif

static void flush_cxx(void *unused)
{
    (void)unused;
    if (epimesh_flush_filebufs)
        epimesh_flush_filebufs();
    /* Without <iostream> in the program, cout is never constructed, and has no vtable. */
    if (cxx_cout && cxx_cout[0] && sim_cxx_flush)
        sim_cxx_flush(cxx_cout);
}

void sim_flush_streams(void)
{
    if (sim_self.forked) /* its buffers are copies, and the parent will write them */
        return;
    if (__libc_single_threaded)
        flush_cxx(NULL);
    flush_c_beside_threads(NULL);
}

static void flush_unit(void *unit)
{
    sim_fortran_flush(unit);
}

static void flush_unit_of_file(void *path)
{
    int32_t unit = NO_UNIT;
    fortran_inquire(&(struct inquiry){.flags = INQUIRE_ERR | INQUIRE_NUMBER | INQUIRE_FILE,
                                      .number = &unit,
                                      .file = path,
                                      .file_length = strlen(path)});
    if (unit != NO_UNIT)
        sim_fortran_flush(&unit);
}

static void flush_unit_of_descriptor(int fd, void *attempt)
{
    struct sim_string path = sim_format("/proc/self/fd/%d", fd);
    (*(sim_attempt **)attempt)(flush_unit_of_file, path.text);
}

/* Flushing all units stops at one that is in an I/O statement, and leaves out those of NEWUNIT=. */
static void flush_fortran(sim_attempt *attempt)
{
    attempt(flush_unit, NULL);
    attempt(flush_unit, &(int32_t){OUTPUT_UNIT}); /* standard error's may have the same file */
    if (fortran_inquire)
        sim_proc_list(SIM_PROC_SELF, "fd", flush_unit_of_descriptor, &attempt);
}

void sim_flush_last(bool alone, sim_attempt *attempt)
{
    if (alone)
        attempt(flush_cxx, NULL);
    flush_c_last(alone, attempt);
    if (sim_fortran_flush)
        flush_fortran(attempt);
}
