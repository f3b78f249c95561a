#include "host/tools/report/symbols.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/tools/report/image.h"
#include "host/tools/report/mappings.h"
#include "host/tools/report/places.h"
#include "host/util/util.h"

enum {
    MOST_PROGRAMS = 4,
    MOST_MAPPINGS = 512,
    NAME_BYTES = 256
};

struct file {
    struct file *next;
    uint64_t inode;
    struct report_image *image; /* null if it is not ELF */
    char path[];
};

/* A name that was asked for: a thousand PEs mostly wait at the same few places. */
struct answer {
    const struct report_image *image;
    uint64_t address, bytes; /* no bytes for a site */
    char routine[NAME_BYTES];
    char text[NAME_BYTES];
    uint64_t call; /* a site's instruction */
};

struct report_symbols {
    struct file *files;
    pid_t pid; /* whose mappings these are, in rising order */
    uint64_t vdso_start, vdso_end;
    size_t mapping_count;
    struct mapping {
        uint64_t start;
        struct report_image *image;
    } mappings[MOST_MAPPINGS];
    struct answer answers[61];
    struct program {
        pid_t pid;
        struct report_image *image;
    } programs[MOST_PROGRAMS];
    size_t program_count;
};

struct report_symbols *report_symbols_new(void)
{
    return host_allocate(1, sizeof(struct report_symbols));
}

void report_symbols_free(struct report_symbols *symbols)
{
    while (symbols->files) {
        struct file *file = symbols->files;
        symbols->files = file->next;
        report_image_close(file->image);
        free(file);
    }
    free(symbols);
}

/* A program that was rebuilt while it ran can still be read through its process. */
static struct report_image *open_mapped(pid_t pid, const char *path)
{
    char link[64], target[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", (int)pid);
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISREG(status.st_mode) ? report_image_open(path) : NULL;
    if (readlink(link, target, sizeof target - 1) > 0 && strcmp(target, path) == 0)
        return report_image_open(link);
    return NULL;
}

static struct report_image *image_of(struct report_symbols *symbols, pid_t pid, const char *path,
                                     uint64_t inode)
{
    for (struct file *file = symbols->files; file; file = file->next)
        if (file->inode == inode && strcmp(file->path, path) == 0)
            return file->image;
    struct file *file = host_allocate(1, sizeof *file + strlen(path) + 1);
    *file = (struct file){symbols->files, inode, open_mapped(pid, path)};
    memcpy(file->path, path, strlen(path) + 1);
    symbols->files = file;
    return file->image;
}

static uint64_t extent_of(const struct report_image *image)
{
    return image->end - image->begin;
}

void report_symbols_add_program(struct report_symbols *symbols, pid_t pid, const char *path)
{
    struct report_image *const image = image_of(symbols, pid, path, 0);
    if (image)
        symbols->programs[symbols->program_count++ % MOST_PROGRAMS] = (struct program){pid, image};
}

/* Only a file's first mapping tells where it is: a core's window has replaced its globals. */
static bool add_mapping(const struct report_mapping *found, void *context)
{
    struct report_symbols *symbols = context;
    if (strcmp(found->path, "[vdso]") == 0) {
        symbols->vdso_start = found->start;
        symbols->vdso_end = found->end;
    }
    struct report_image *image = found->offset == 0 && *found->path == '/'
                                     ? image_of(symbols, symbols->pid, found->path, found->inode)
                                     : NULL;
    struct mapping *next = symbols->mappings + symbols->mapping_count;
    if (image && (symbols->mapping_count == 0 || image != next[-1].image ||
                  found->start - next[-1].start >= extent_of(image)))
        symbols->mappings[symbols->mapping_count++] = (struct mapping){found->start, image};
    return symbols->mapping_count < MOST_MAPPINGS;
}

static void read_mappings(struct report_symbols *symbols, pid_t pid)
{
    if (symbols->pid == pid)
        return;
    symbols->pid = pid;
    symbols->mapping_count = 0;
    symbols->vdso_start = symbols->vdso_end = 0;
    for (const struct program *each = symbols->programs; each < symbols->programs + MOST_PROGRAMS;
         each++)
        if (each->image && each->pid == pid)
            symbols->mappings[symbols->mapping_count++] =
                (struct mapping){each->image->begin, each->image};
    report_mappings_visit(pid, add_mapping, symbols);
}

struct report_image *report_locate(struct report_symbols *symbols, pid_t pid, uint64_t *address)
{
    read_mappings(symbols, pid);
    for (size_t i = symbols->mapping_count; i-- > 0;) {
        const struct mapping *mapping = &symbols->mappings[i];
        if (*address - mapping->start < extent_of(mapping->image)) {
            *address += mapping->image->begin - mapping->start;
            return mapping->image;
        }
    }
    return NULL;
}

bool report_is_in_vdso(struct report_symbols *symbols, pid_t pid, uint64_t address)
{
    read_mappings(symbols, pid);
    return address >= symbols->vdso_start && address < symbols->vdso_end;
}

void report_add_modules(struct report_symbols *symbols, pid_t pid, struct Dwfl *session)
{
    read_mappings(symbols, pid);
    for (size_t i = 0; i < symbols->mapping_count; i++) {
        const struct mapping *mapping = &symbols->mappings[i];
        const char *path =
            dwfl_module_info(mapping->image->module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        dwfl_report_elf(session, path, path, -1, mapping->start - mapping->image->begin, true);
    }
    char name[NAME_BYTES]; /* by which libdw knows to read it from the process */
    snprintf(name, sizeof name, "[vdso: %d]", (int)pid);
    if (symbols->vdso_end)
        dwfl_report_module(session, name, symbols->vdso_start, symbols->vdso_end);
}

static const struct answer *answer_for(struct report_symbols *symbols, struct report_image *image,
                                       uint64_t address, uint64_t bytes, const char *routine)
{
    struct answer *answer =
        &symbols->answers[address % (sizeof symbols->answers / sizeof *symbols->answers)];
    if (answer->image == image && answer->address == address && answer->bytes == bytes &&
        strcmp(answer->routine, routine) == 0)
        return answer;
    *answer = (struct answer){.image = image, .address = address, .bytes = bytes};
    snprintf(answer->routine, sizeof answer->routine, "%s", routine);
    if (!bytes)
        answer->call = report_image_call(image, address, *routine ? routine : NULL);
    FILE *text = host_check_memory(fmemopen(answer->text, sizeof answer->text - 1, "w"));
    if (bytes)
        report_image_variable(text, image, address, bytes);
    else
        report_image_site(text, image, address, *routine ? routine : NULL);
    fclose(text);
    return answer;
}

static void print_site(FILE *out, struct report_symbols *symbols, pid_t pid,
                       uint64_t return_address, const char *routine, bool is_origin)
{
    struct report_image *image = report_locate(symbols, pid, &return_address);
    if (!image) {
        fprintf(out, "%#" PRIx64, return_address);
        return;
    }
    const struct answer *answer = answer_for(symbols, image, return_address, 0, routine);
    fputs(answer->text, out);
    report_note_place(&(struct report_instruction){image, answer->call}, 1, is_origin);
}

void report_site(FILE *out, struct report_symbols *symbols, pid_t pid, uint64_t return_address,
                 const char *routine)
{
    print_site(out, symbols, pid, return_address, routine ? routine : "", false);
}

void report_origin(FILE *out, struct report_symbols *symbols, pid_t pid, uint64_t return_address)
{
    print_site(out, symbols, pid, return_address, "", true);
}

uint64_t report_call(struct report_symbols *symbols, pid_t pid, uint64_t return_address,
                     const char *routine)
{
    uint64_t in_image = return_address;
    struct report_image *image = report_locate(symbols, pid, &in_image);
    if (!image)
        return return_address - 1;
    return answer_for(symbols, image, in_image, 0, routine ? routine : "")->call +
           (return_address - in_image);
}

bool report_variable(FILE *out, struct report_symbols *symbols, pid_t pid, uint64_t address,
                     uint64_t bytes)
{
    uint64_t in_image = address;
    struct report_image *image = report_locate(symbols, pid, &in_image);
    const char *name =
        image ? answer_for(symbols, image, in_image, bytes ? bytes : 1, "")->text : "";
    if (!*name)
        return false;
    fputs(name, out);
    report_note_global(name, image, in_image, address);
    return true;
}

bool report_find_variable(struct report_symbols *symbols, pid_t pid, const char *name,
                          uint64_t *address, uint64_t *bytes)
{
    read_mappings(symbols, pid);
    for (size_t i = 0; i < symbols->mapping_count; i++) {
        const struct mapping *mapping = &symbols->mappings[i];
        if (report_image_find_variable(mapping->image, name, address, bytes)) {
            *address += mapping->start - mapping->image->begin;
            return true;
        }
    }
    return false;
}
