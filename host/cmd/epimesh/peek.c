/* epimesh peek: a PE's memory and registers, read without stopping it. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/cmd/epimesh/commands.h"
#include "host/control/client.h"
#include "host/tools/gdb/command.h"
#include "host/tools/report/image.h"
#include "host/tools/report/mappings.h"
#include "host/tools/report/symbols.h"
#include "host/util/util.h"
#include "sim/segment/chip.h"
#include "sim/segment/settings.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    LINE_BYTES = 16,
    ADDRESS_BYTES = 64,  /* shown at an address, unless the user says */
    SYMBOL_BYTES = 4096, /* the most shown of a variable, likewise */
};

struct place {
    const char *name; /* null for an address */
    uint64_t address, bytes;
    bool is_sized; /* by the user or by a variable, so `bytes` may not be cut short */
    uint32_t slot;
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

static bool is_chip(const struct host_seen_job *job)
{
    return job->mesh->segment.header->map == SIM_MAP_EXACT;
}

/* A board knows the program that a host last loaded into a core, whose addresses are fixed. */
static bool find_in_program(struct place *place, const struct host_seen_job *job, uint32_t pe)
{
    struct host_draft request = host_draft_new("program");
    struct host_message reply;
    char ignored[SIM_ERROR_BYTES];
    host_draft_add_number(&request, host_seen_slot(job, pe));
    if (!host_client_call(job->mesh->socket, &request, &reply, ignored))
        return false;
    struct report_image *image = reply.count > 1 ? report_image_open(reply.words[1]) : NULL;
    const bool found =
        image && report_image_find_variable(image, place->name, &place->address, &place->bytes);
    report_image_close(image);
    host_message_free(&reply);
    return found;
}

static bool find_variable(struct place *place, const struct host_seen_job *job, uint32_t pe)
{
    uint32_t guide = 0;
    if (is_chip(job) && !host_seen_pid(job, pe) && find_in_program(place, job, pe))
        return true;
    if (!find_guide(job, pe, &guide))
        return false;
    struct report_symbols *symbols = report_symbols_new();
    const bool found = report_find_variable(symbols, host_seen_pid(job, guide), place->name,
                                            &place->address, &place->bytes);
    report_symbols_free(symbols);
    return found;
}

static bool find_register(struct place *place)
{
    const bool all = strcasecmp(place->name, "registers") == 0;
    place->address = all ? SIM_REGISTERS_AT : host_register_named(place->name);
    place->bytes = all ? SYMBOL_BYTES : sizeof(uint32_t);
    return place->address != 0;
}

static bool resolve(struct place *place, const char *word, const struct host_seen_job *job,
                    uint32_t pe, char error[SIM_ERROR_BYTES])
{
    uint32_t guide = 0;
    if (!is_chip(job) && !find_guide(job, pe, &guide))
        return sim_error(error, "every PE of job %u has exited", job->number);
    if (isdigit((unsigned char)*word)) {
        char *end = NULL;
        errno = 0;
        place->address = strtoull(word, &end, 0);
        place->bytes = ADDRESS_BYTES;
        return (*end == '\0' && errno == 0) || sim_error(error, "%s is not an address", word);
    }
    place->name = word;
    return find_variable(place, job, pe) || (is_chip(job) && find_register(place)) ||
           sim_error(error, "the program has no global or static variable %s%s", word,
                     is_chip(job) ? ", and no register of that name can be read" : "");
}

/* Whether the address is a local one, or else a core's, whose slot this then sets. */
static bool find_window(struct place *place, const struct host_seen_job *job)
{
    const struct sim_header *header = job->mesh->segment.header;
    const uint64_t slot = (place->address >> SIM_CHIP_WINDOW_BITS) - SIM_CHIP_FIRST_ID;
    if (slot >= job->mesh->slots || sim_slot_col(header, (uint32_t)slot) >= header->cols)
        return place->address < SIM_WINDOW_BYTES;
    place->slot = (uint32_t)slot;
    return true;
}

/* The chip's addresses are the same for all, so no process is needed to look them up. */
static bool open_chip_memory(struct place *place, const struct host_seen_job *job)
{
    const struct sim_segment *segment = &job->mesh->segment;
    const uint64_t offset = place->address % SIM_WINDOW_BYTES;
    uint64_t room = 0;
    if (place->address - SIM_DRAM_ADDRESS < SIM_DRAM_BYTES) {
        place->at = segment->header->areas[SIM_AREA_DRAM].at + (place->address - SIM_DRAM_ADDRESS);
        room = SIM_DRAM_ADDRESS + SIM_DRAM_BYTES - place->address;
    } else if (find_window(place, job) && sim_chip_is_memory(offset, 1)) {
        place->at = sim_window_at(segment->header, place->slot) + offset;
        room = (offset < SIM_SRAM_BYTES ? SIM_SRAM_BYTES : SIM_STACK_END) - offset;
    }
    if (room == 0 || (place->is_sized && place->bytes > room))
        return false;
    place->bytes = size_min(place->bytes, room);
    place->fd = dup(segment->fd);
    return true;
}

/* Where in the segment a process's address lies, and how many bytes follow it there. */
static bool find_in_segment(pid_t pid, uint64_t address, int segment, uint64_t *at, uint64_t *room)
{
    struct stat file;
    struct report_mapping mapping;
    if (fstat(segment, &file) != 0 || !report_mapping_at(pid, address, &mapping))
        return false;
    *at = mapping.offset + (address - mapping.start);
    *room = mapping.end - address;
    return mapping.is_shared && mapping.inode == file.st_ino;
}

/* Symmetric memory is read from the segment, where it outlives the process and holes stay holes. */
static bool open_memory(struct place *place, const struct host_seen_job *job, uint32_t pe,
                        uint32_t guide, char error[SIM_ERROR_BYTES])
{
    const struct sim_segment *segment = &job->mesh->segment;
    const uint64_t window = sim_window_at(segment->header, host_seen_slot(job, guide));
    uint64_t at = 0;
    uint64_t room = 0;
    if (find_in_segment(host_seen_pid(job, guide), place->address, segment->fd, &at, &room) &&
        (at - window) >> segment->header->window_bits == 0 && place->bytes <= room) {
        place->fd = dup(segment->fd);
        place->at = sim_window_at(segment->header, host_seen_slot(job, pe)) + (at - window);
        return true;
    }
    if (guide != pe)
        return sim_error(error, "PE %u has exited, and only its symmetric memory is left", pe);
    place->fd = sim_proc_open(host_seen_pid(job, pe), "mem");
    place->at = place->address;
    return place->fd >= 0 || sim_error(error, "cannot read PE %u: %s", pe, strerror(errno));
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
            return sim_error(error, "PE %u has no memory at 0x%" PRIx64, pe,
                             place->address + done + (got > 0 ? (uint64_t)got : 0));
    }
    return true;
}

/* Of three words, the first is a job unless the second cannot be a PE. */
static bool names_a_job(char **words)
{
    const size_t count = host_count_words(words);
    uint64_t number = 0;
    uint32_t row = 0;
    uint32_t col = 0;
    return count == 4 || (count == 3 && (host_parse_number(words[1], 0, SIM_MAX_PES - 1, &number) ||
                                         host_parse_pair(words[1], ",", SIM_MAX_PES, &row, &col)));
}

/* A board keeps its memory when its jobs are over. Its cores are then numbered over the chip. */
static bool find_board(const struct host_inventory *inventory, const char *name,
                       struct host_seen_job *whole)
{
    for (struct host_seen_mesh *mesh = inventory->meshes; mesh; mesh = mesh->next) {
        const struct sim_header *header = mesh->segment.header;
        const bool is_only = !inventory->meshes->next && mesh->job_count == 0;
        if (header->map == SIM_MAP_EXACT && (name ? strcmp(name, mesh->name) == 0 : is_only)) {
            *whole = (struct host_seen_job){
                .mesh = mesh,
                .group = {0, header->rows, header->cols, header->rows * header->cols}};
            return true;
        }
    }
    return false;
}

static bool open_place(struct place *place, const struct host_seen_job *job, uint32_t pe,
                       char error[SIM_ERROR_BYTES])
{
    uint32_t guide = 0;
    if (is_chip(job) && open_chip_memory(place, job))
        return true;
    if (find_guide(job, pe, &guide))
        return open_memory(place, job, pe, guide, error);
    return sim_error(error, "PE %u has exited, and has left no memory at 0x%" PRIx64, pe,
                     place->address);
}

bool host_peek(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    const char *name = names_a_job(words) ? *words++ : NULL;
    const struct host_seen_job *job = host_inventory_find(inventory, name, error);
    struct host_seen_job board;
    if (!job && find_board(inventory, name, &board))
        job = &board;
    uint32_t pe = 0;
    struct place place = {0};
    if (!job || !host_parse_pe(words[0], &job->group, &pe, error) ||
        !resolve(&place, words[1], job, pe, error))
        return false;
    const uint64_t whole = place.bytes;
    place.bytes = size_min(whole, SYMBOL_BYTES);
    if (words[2] && (!sim_parse_size(words[2], &place.bytes) || place.bytes == 0))
        return sim_error(error, "%s is not a number of bytes", words[2]);
    place.is_sized = words[2] || place.name;
    place.slot = host_seen_slot(job, pe);
    const uint32_t offset = (uint32_t)(place.address % SIM_WINDOW_BYTES);
    if (is_chip(job) && find_window(&place, job) && offset >= SIM_REGISTERS_AT)
        return host_print_registers(&job->mesh->segment, place.slot, offset,
                                    place.is_sized ? place.bytes : sizeof(uint32_t), error);
    if (!open_place(&place, job, pe, error))
        return false;
    const bool done = dump(&place, pe, error);
    if (done && !words[2] && place.name && whole > place.bytes)
        printf("... of %" PRIu64 " bytes: give BYTES to see more\n", whole);
    host_close(&place.fd);
    return done;
}
