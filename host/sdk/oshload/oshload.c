/*
 * oshload: runs an `oshcc --hardware` image on a Parallella, relays what its PEs print, and exits
 * with their status. It needs only mailbox.h and the eSDK's host libraries.
 */
#include <e-hal.h>
#include <e-loader.h>
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mailbox.h"

/* oshrun's statuses. */
enum {
    EXIT_TIMEOUT = 124,
    EXIT_OWN_FAILURE = 125,
    EXIT_CANNOT_LOAD = 126,
    EXIT_NOT_FOUND = 127,
};

enum {
    RUNNING = -1,
    IDLE_MICROSECONDS = 1000,
    LINE_BYTES = 4096,
};

static const char usage[] = "Usage: oshload [-np N | --mesh RxC] [--timeout SECONDS] IMAGE\n"
                            "Run a program built with oshcc --hardware on the Epiphany chip.\n";

struct job {
    const char *image;
    unsigned pes, rows, cols;
    double seconds;
    e_epiphany_t group;
    e_mem_t mailbox;
    /* Lines are held until they are whole, so that PEs do not interrupt each other. */
    struct stream {
        uint32_t taken;
        size_t held;
        char line[LINE_BYTES];
    } streams[MAILBOX_PES][MAILBOX_STREAMS];
};

static volatile sig_atomic_t interruption;

static unsigned read_count(const char *text, char ending, const char **rest)
{
    char *end = NULL;
    const unsigned long count = strtoul(text, &end, 10);
    *rest = *end ? end + 1 : end;
    return *end == ending && count <= MAILBOX_PES ? (unsigned)count : 0;
}

static bool take_option(struct job *job, const char *name, const char *value)
{
    if (strcmp(name, "-np") == 0 || strcmp(name, "-n") == 0) {
        job->pes = read_count(value, '\0', &value);
        return job->pes > 0;
    }
    if (strcmp(name, "--mesh") == 0) {
        job->rows = read_count(value, 'x', &value);
        job->cols = read_count(value, '\0', &value);
        return job->rows > 0 && job->cols > 0;
    }
    char *end = NULL;
    job->seconds = strtod(value, &end);
    return strcmp(name, "--timeout") == 0 && *end == '\0' && job->seconds > 0;
}

static void parse(struct job *job, char **words)
{
    for (; *words && **words == '-'; words += 2) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            exit(fputs(usage, stdout) < 0);
        if (!words[1] || !take_option(job, words[0], words[1]))
            errx(EXIT_OWN_FAILURE, "bad option: %s %s (see oshload --help)", words[0],
                 words[1] ? words[1] : "");
    }
    if (!words[0] || words[1])
        errx(EXIT_OWN_FAILURE, "name one image, which takes no arguments (see oshload --help)");
    job->image = words[0];
    if (access(job->image, F_OK) != 0)
        errx(EXIT_NOT_FOUND, "image not found: %s", job->image);
}

/* On the chip, a job is a whole rectangle. */
static void choose_shape(struct job *job, const e_platform_t *chip)
{
    if (job->rows == 0) {
        job->pes = job->pes ? job->pes : chip->rows * chip->cols;
        for (job->cols = chip->cols; job->pes % job->cols != 0;)
            job->cols--;
        job->rows = job->pes / job->cols;
    }
    job->pes = job->pes ? job->pes : job->rows * job->cols;
    if (job->rows > chip->rows || job->cols > chip->cols || job->pes != job->rows * job->cols ||
        job->pes > MAILBOX_PES)
        errx(EXIT_OWN_FAILURE, "%u PEs on %ux%u do not make a rectangle of this %ux%u chip",
             job->pes, job->rows, job->cols, chip->rows, chip->cols);
}

static void copy_out(struct job *job, size_t offset, const void *from, size_t bytes)
{
    if (e_write(&job->mailbox, 0, 0, (off_t)offset, from, bytes) != (ssize_t)bytes)
        errx(EXIT_OWN_FAILURE, "cannot write to the mailbox");
}

static void copy_in(struct job *job, size_t offset, void *to, size_t bytes)
{
    if (e_read(&job->mailbox, 0, 0, (off_t)offset, to, bytes) != (ssize_t)bytes)
        errx(EXIT_OWN_FAILURE, "cannot read the mailbox");
    __sync_synchronize(); /* a count is read before its text, which the core wrote first */
}

static void start(struct job *job)
{
    static struct mailbox fresh;
    e_platform_t chip;
    if (e_init(NULL) != E_OK || e_reset_system() != E_OK || e_get_platform_info(&chip) != E_OK)
        errx(EXIT_OWN_FAILURE, "cannot reach the chip");
    choose_shape(job, &chip);
    if (e_open(&job->group, 0, 0, job->rows, job->cols) != E_OK ||
        e_alloc(&job->mailbox, MAILBOX_DRAM_OFFSET, sizeof fresh) != E_OK)
        errx(EXIT_OWN_FAILURE, "cannot open the cores and their mailbox");
    if (e_load_group(job->image, &job->group, 0, 0, job->rows, job->cols, E_FALSE) != E_OK)
        errx(EXIT_CANNOT_LOAD, "cannot load %s", job->image);
    fresh.listening = MAILBOX_LISTENING;
    copy_out(job, 0, &fresh, sizeof fresh);
    if (e_start_group(&job->group) != E_OK)
        errx(EXIT_OWN_FAILURE, "cannot start the cores");
}

static void print_held(struct stream *stream, unsigned which)
{
    FILE *out = which == MAILBOX_STDOUT ? stdout : stderr;
    if (fwrite(stream->line, 1, stream->held, out) != stream->held || fflush(out) != 0)
        interruption = SIGPIPE;
    stream->held = 0;
}

/* Returns whether there was anything. */
static bool relay(struct job *job, unsigned pe, unsigned which)
{
    struct stream *stream = &job->streams[pe][which];
    uint32_t written = 0;
    char ring[MAILBOX_TEXT_BYTES];
    copy_in(job, offsetof(struct mailbox, counts[pe][which].written), &written, sizeof written);
    if (written == stream->taken)
        return false;
    if (written - stream->taken > sizeof ring) {
        e_reset_group(&job->group);
        errx(EXIT_OWN_FAILURE, "PE %u has overwritten the mailbox, at 0x%x", pe, MAILBOX_ADDRESS);
    }
    copy_in(job, offsetof(struct mailbox, text[pe][which]), ring, sizeof ring);
    copy_out(job, offsetof(struct mailbox, counts[pe][which].taken), &written, sizeof written);
    for (; stream->taken != written; stream->taken++) {
        const char byte = ring[stream->taken % sizeof ring];
        stream->line[stream->held++] = byte;
        if (byte == '\n' || stream->held == sizeof stream->line)
            print_held(stream, which);
    }
    return true;
}

/* Returns the job's status, or RUNNING. A PE's last text is there before its exit is. */
static int poll_once(struct job *job, bool *heard)
{
    uint32_t exits[MAILBOX_PES];
    copy_in(job, offsetof(struct mailbox, exit), exits, job->pes * sizeof *exits);
    for (unsigned pe = 0; pe < job->pes; pe++)
        for (unsigned which = 0; which < MAILBOX_STREAMS; which++)
            *heard = relay(job, pe, which) || *heard;
    bool all_exited = true;
    for (unsigned pe = 0; pe < job->pes; pe++) {
        const int status = (int)(exits[pe] & MAILBOX_STATUS_MASK);
        if (exits[pe] & MAILBOX_FAULT)
            fprintf(stderr, "oshload: PE %u %s\n", pe,
                    (status | MAILBOX_FAULT) == MAILBOX_STACK_OVERFLOW
                        ? "overflowed its stack; link with -Wl,--defsym=chip_stack_bytes=N for more"
                        : "made a misaligned access, or met an invalid instruction");
        else if (status != 0 && !(exits[pe] & MAILBOX_ENDS_JOB))
            fprintf(stderr, "oshload: PE %u exited with status %d\n", pe, status);
        if (status != 0 || (exits[pe] & MAILBOX_ENDS_JOB))
            return status;
        all_exited = all_exited && (exits[pe] & MAILBOX_EXITED);
    }
    return all_exited ? 0 : RUNNING;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int watch(struct job *job)
{
    for (const double began = seconds_now(); !interruption;) {
        bool heard = false;
        const int status = poll_once(job, &heard);
        if (status != RUNNING)
            return status;
        if (job->seconds > 0 && seconds_now() - began > job->seconds) {
            fprintf(stderr, "oshload: timeout: the job has run for %g s\n", job->seconds);
            return EXIT_TIMEOUT;
        }
        if (!heard)
            usleep(IDLE_MICROSECONDS);
    }
    return 128 + interruption;
}

static void interrupt(int number)
{
    interruption = number;
}

int main(int argc, char **argv)
{
    static struct job job;
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    parse(&job, argv + (argc > 0));
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        signal(endings[i], interrupt);
    start(&job);
    const int status = watch(&job);
    e_reset_group(&job.group);
    for (unsigned pe = 0; pe < job.pes; pe++)
        for (unsigned which = 0; which < MAILBOX_STREAMS; which++) {
            relay(&job, pe, which);
            print_held(&job.streams[pe][which], which);
        }
    e_free(&job.mailbox);
    e_close(&job.group);
    e_finalize();
    return status == 0 && interruption ? 128 + interruption : status;
}
