/* epimesh peek: a PE's memory, read without stopping it. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/cmd/epimesh/commands.h"
#include "host/tools/gdb/command.h"
#include "host/tools/report/symbols.h"
#include "host/util/util.h"
#include "sim/segment/chip.h"
#include "sim/segment/settings.h"
#include "sim/util/size.h"

enum {
    LINE_BYTES = 16,
    ADDRESS_BYTES = 64,  /* shown at an address, unless the user says */
    SYMBOL_BYTES = 4096, /* the most shown of a variable, likewise */
};

struct place {
    const char *name; /* null for an address */
    uint64_t address, bytes;
    int fd; /* holds the bytes, from `at` */
    uint64_t at;
};

/* A live process in which to look up addresses: the PE's own if it has one. */
static bool find_guide(const struct host_seen_job *job, uint32_t pe, uint32_t *guide)
{
    for (uint32_t step = 0; step < job->group.pes; step++) {
        *guide = (pe + step) % job->group.pes;
        if (host_seen_pid(job, *guide))
            return true;
    }
    return false;
}

static bool resolve(struct place *place, const char *word, pid_t pid, char error[SIM_ERROR_BYTES])
{
    if (isdigit((unsigned char)*word)) {
        char *end = NULL;
        errno = 0;
        place->address = strtoull(word, &end, 0);
        place->bytes = ADDRESS_BYTES;
        return (*end == '\0' && errno == 0) || host_fail(error, "%s is not an address", word);
    }
    struct report_symbols *symbols = report_symbols_new();
    const bool found = report_find_variable(symbols, pid, word, &place->address, &place->bytes);
    report_symbols_free(symbols);
    place->name = word;
    return found || host_fail(error, "the program has no global or static variable %s", word);
}

/* Where in the segment a process's address lies, and how many bytes follow it there. */
static bool find_in_segment(pid_t pid, uint64_t address, int segment, uint64_t *at, uint64_t *room)
{
    struct stat file;
    char *path = host_format("/proc/%d/maps", (int)pid);
    FILE *maps = fstat(segment, &file) == 0 ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (maps && !found && getline(&line, &size, maps) > 0) {
        /* "BEGIN-END rw-s OFFSET DEVICE INODE" */
        char *rest = line;
        const uint64_t begin = strtoull(rest, &rest, 16);
        const uint64_t end = strtoull(rest + 1, &rest, 16);
        const bool shared = rest[strlen(" rw-")] == 's';
        *at = strtoull(rest + strlen(" rw-s"), &rest, 16) + (address - begin);
        *room = end - address;
        rest = strchr(rest + 1, ' ');
        found = begin <= address && address < end && shared && rest &&
                strtoull(rest, NULL, 10) == file.st_ino;
    }
    if (maps)
        fclose(maps);
    free(line);
    free(path);
    return found;
}

/* Symmetric memory is read from the segment, where it outlives the process and holes stay holes. */
static bool open_memory(struct place *place, const struct host_seen_job *job, uint32_t pe,
                        uint32_t guide, char error[SIM_ERROR_BYTES])
{
    const struct sim_segment *segment = &job->mesh->segment;
    const uint64_t window = sim_window_at(segment->header, host_seen_slot(job, guide));
    uint64_t at = 0;
    uint64_t room = 0;
    if (segment->header->map == SIM_MAP_EXACT && place->address < SIM_SRAM_BYTES) {
        at = window + place->address; /* which a process may not be allowed to map */
        room = SIM_SRAM_BYTES - place->address;
    }
    if ((room ||
         find_in_segment(host_seen_pid(job, guide), place->address, segment->fd, &at, &room)) &&
        (at - window) >> segment->header->window_bits == 0 && place->bytes <= room) {
        place->fd = dup(segment->fd);
        place->at = sim_window_at(segment->header, host_seen_slot(job, pe)) + (at - window);
        return true;
    }
    if (guide != pe)
        return host_fail(error, "PE %u has exited, and only its symmetric memory is left", pe);
    char *path = host_format("/proc/%d/mem", (int)host_seen_pid(job, pe));
    place->fd = open(path, O_RDONLY | O_CLOEXEC);
    place->at = place->address;
    free(path);
    return place->fd >= 0 || host_fail(error, "cannot read PE %u: %s", pe, strerror(errno));
}

static void print_line(uint64_t address, const uint8_t *bytes, size_t count)
{
    printf("0x%012" PRIx64 " ", address);
    for (size_t i = 0; i < LINE_BYTES; i++) {
        fputs(i == LINE_BYTES / 2 ? "  " : " ", stdout);
        if (i < count)
            printf("%02x", bytes[i]);
        else
            fputs("  ", stdout);
    }
    fputs("  |", stdout);
    for (size_t i = 0; i < count; i++)
        putchar(isprint(bytes[i]) ? bytes[i] : '.');
    puts("|");
}

/* The type is not known, so this gives the readings that are plausible. */
static void print_value(const char *name, const uint8_t *bytes, size_t count)
{
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
    } value = {.i64 = 0};
    memcpy(&value, bytes, count);
    const int64_t as_integer[] = {
        [1] = value.i8, [2] = value.i16, [4] = value.i32, [8] = value.i64};
    const double real = count == sizeof(float) ? value.f32 : value.f64;
    const double size = real < 0 ? -real : real;
    printf("%s = %" PRId64, name, as_integer[count]);
    if (count >= sizeof(float) && size > 1e-20 && size < 1e20)
        printf(" (as a %s: %.*g)", count == sizeof(float) ? "float" : "double",
               count == sizeof(float) ? 7 : 15, real);
    putchar('\n');
}

static bool dump(const struct place *place, uint32_t pe, char error[SIM_ERROR_BYTES])
{
    for (uint64_t done = 0; done < place->bytes; done += LINE_BYTES) {
        uint8_t bytes[LINE_BYTES];
        const size_t wanted = size_min(place->bytes - done, LINE_BYTES);
        const ssize_t got = pread(place->fd, bytes, wanted, (off_t)(place->at + done));
        if (got == (ssize_t)place->bytes && wanted <= sizeof(int64_t) &&
            size_is_power_of_two(wanted))
            print_value(place->name ? place->name : "value", bytes, wanted);
        if (got > 0)
            print_line(place->address + done, bytes, (size_t)got);
        if (got != (ssize_t)wanted)
            return host_fail(error, "PE %u has no memory at 0x%" PRIx64, pe,
                             place->address + done + (got > 0 ? (uint64_t)got : 0));
    }
    return true;
}

/* Of three words, the first is a job unless the second cannot be a PE. */
static bool names_a_job(char **words, size_t count)
{
    uint64_t number = 0;
    uint32_t row = 0;
    uint32_t col = 0;
    return count == 4 || (count == 3 && (host_parse_number(words[1], 0, SIM_MAX_PES - 1, &number) ||
                                         host_parse_pair(words[1], ",", SIM_MAX_PES, &row, &col)));
}

bool host_peek(struct host_inventory *inventory, char **words, size_t count,
               char error[SIM_ERROR_BYTES])
{
    const char *name = names_a_job(words, count) ? *words++ : NULL;
    const struct host_seen_job *job = host_inventory_find(inventory, name, error);
    uint32_t pe = 0;
    uint32_t guide = 0;
    struct place place = {0};
    if (!job || !host_parse_pe(words[0], &job->group, &pe, error))
        return false;
    if (!find_guide(job, pe, &guide))
        return host_fail(error, "every PE of job %u has exited", job->number);
    if (!resolve(&place, words[1], host_seen_pid(job, guide), error))
        return false;
    const uint64_t whole = place.bytes;
    place.bytes = size_min(whole, SYMBOL_BYTES);
    if (words[2] && (!sim_parse_size(words[2], &place.bytes) || place.bytes == 0))
        return host_fail(error, "%s is not a number of bytes", words[2]);
    if (!open_memory(&place, job, pe, guide, error))
        return false;
    const bool done = dump(&place, pe, error);
    if (done && !words[2] && whole > place.bytes)
        printf("... of %" PRIu64 " bytes: give BYTES to see more\n", whole);
    host_close(&place.fd);
    return done;
}
