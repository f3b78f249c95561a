#include "host/tools/findings/sarif.h"

#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/util/json.h"
#include "host/util/util.h"

/* What follows the last result: the ends of `results`, of the run, of `runs` and of the log. */
#define TRAILER "]}]\n}\n"

static const char *level_name(enum sim_level level)
{
    return level == SIM_LEVEL_WARN ? "warning" : "error";
}

static void write_text(struct host_json *json, const char *name, const char *text)
{
    host_json_object(json, name);
    host_json_string(json, "text", text);
    host_json_end(json);
}

static void write_rule(struct host_json *json, const struct sim_finding_rule *rule)
{
    host_json_object(json, NULL);
    host_json_string(json, "id", rule->name);
    write_text(json, "shortDescription", rule->description);
    host_json_object(json, "defaultConfiguration");
    host_json_string(json, "level", level_name(rule->level));
    host_json_end(json);
    host_json_end(json);
}

static void write_empty_log(FILE *out)
{
    struct host_json json = {.out = out};
    host_json_object(&json, NULL);
    host_json_string(&json, "$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                     "sarif-schema-2.1.0.json");
    host_json_string(&json, "version", "2.1.0");
    host_json_array(&json, "runs");
    host_json_object(&json, NULL);
    host_json_object(&json, "tool");
    host_json_object(&json, "driver");
    host_json_string(&json, "name", "Epimesh");
    host_json_string(&json, "version", PACKAGE_VERSION);
    host_json_array(&json, "rules");
    for (enum sim_finding finding = 0; finding < SIM_FINDINGS; finding++)
        write_rule(&json, sim_finding_rule(finding));
    host_json_end(&json);
    host_json_end(&json);
    host_json_end(&json);
    host_json_array(&json, "results");
    fputs(TRAILER, out);
}

/* In `oshrun --findings ./program` the log's name was forgotten. The program must survive that. */
static bool is_program(int fd)
{
    char start[SELFMAG] = "";
    return pread(fd, start, sizeof start, 0) > 0 &&
           (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0);
}

static bool make_empty(int fd, char error[SIM_ERROR_BYTES])
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return sim_error(error, "expected a regular file, which is added to as the job runs");
    if (is_program(fd))
        return sim_error(error, "that is a program, and will not be overwritten");
    return (flock(fd, LOCK_EX) == 0 && ftruncate(fd, 0) == 0) ||
           sim_error(error, "%s", strerror(errno));
}

bool host_sarif_create(const char *path, char error[SIM_ERROR_BYTES])
{
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return sim_error(error, "%s", strerror(errno));
    if (!make_empty(fd, error)) {
        close(fd);
        return false;
    }
    FILE *log = host_check_memory(fdopen(fd, "w"));
    write_empty_log(log);
    const bool failed = ferror(log);
    return (fclose(log) == 0 && !failed) || sim_error(error, "%s", strerror(errno));
}

static void write_uri(struct host_json *json, const char *path, const char *directory)
{
    char *const resolved = strstr(path, "/../") ? realpath(path, NULL) : NULL;
    path = resolved ? resolved : path;
    const size_t length = strlen(directory);
    if (strncmp(path, directory, length) == 0 && path[length] == '/')
        path += length + 1;
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    char *uri = host_allocate(sizeof "file://" + 3 * strlen(path), 1);
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    host_json_string(json, "uri", uri);
    free(uri);
    free(resolved);
}

/* `binary` stands in for a source that is not known, and may be null. */
static void write_location(struct host_json *json, const char *name,
                           const struct report_frame *frame, const char *binary,
                           const char *directory)
{
    host_json_object(json, name);
    if (frame->path || binary) {
        host_json_object(json, "physicalLocation");
        host_json_object(json, "artifactLocation");
        write_uri(json, frame->path ? frame->path : binary, directory);
        host_json_end(json);
        if (frame->path && frame->line > 0) {
            host_json_object(json, "region");
            host_json_number(json, "startLine", (uint64_t)frame->line);
            host_json_end(json);
        }
        host_json_end(json);
    }
    if (frame->function) {
        host_json_array(json, "logicalLocations");
        host_json_object(json, NULL);
        host_json_string(json, "name", frame->function);
        host_json_string(json, "kind", "function");
        host_json_end(json);
        host_json_end(json);
    }
}

static void write_stack(struct host_json *json, const struct report_stack *stack, size_t id,
                        const char *directory)
{
    host_json_object(json, NULL);
    char *title = host_format("place %zu", id);
    write_text(json, "message", title);
    free(title);
    host_json_array(json, "frames");
    for (size_t i = 0; i < stack->depth; i++) {
        host_json_object(json, NULL);
        write_location(json, "location", &stack->frames[i], NULL, directory);
        host_json_end(json);
        host_json_end(json);
    }
    host_json_end(json);
    host_json_end(json);
}

/*
 * The first place at fault is the result's own, and the others are related to it. With no such
 * place it is the program, since code scanning refuses a whole log if one result names no file.
 */
static void write_places(struct host_json *json, const struct host_sarif_result *result)
{
    const struct report_stack *stacks = result->places->stacks;
    const size_t count = result->places->stack_count;
    size_t first = 0;
    while (first < count && stacks[first].is_origin)
        first++;
    for (int related = 0; related <= 1; related++) {
        host_json_array(json, related ? "relatedLocations" : "locations");
        if (!related && first == count) {
            write_location(json, NULL, &(struct report_frame){0}, result->program,
                           result->directory);
            host_json_end(json);
        }
        for (size_t i = 0; i < count; i++)
            if ((i != first) == related) {
                write_location(json, NULL, stacks[i].frames, stacks[i].module, result->directory);
                host_json_number(json, "id", i + 1);
                host_json_end(json);
            }
        host_json_end(json);
    }
    host_json_array(json, "stacks");
    for (size_t i = 0; i < count; i++)
        write_stack(json, &stacks[i], i + 1, result->directory);
    host_json_end(json);
}

static void write_result(FILE *out, const struct host_sarif_result *result, const char *fingerprint)
{
    struct host_json json = {.out = out, .depth = 4}; /* within `results` */
    host_json_object(&json, NULL);
    host_json_string(&json, "ruleId", sim_finding_rule(result->finding)->name);
    host_json_string(&json, "level", level_name(result->level));
    write_text(&json, "message", result->message);
    write_places(&json, result);
    host_json_object(&json, "partialFingerprints");
    host_json_string(&json, "places/v1", fingerprint);
    host_json_end(&json);
    host_json_end(&json);
}

/* In one write, since --explore kills runs at any moment. */
static bool replace_trailer(int fd, size_t at, bool is_first,
                            const struct host_sarif_result *result, const char *fingerprint,
                            char error[SIM_ERROR_BYTES])
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = host_check_memory(open_memstream(&text, &size));
    fputs(is_first ? "\n    " : ",\n    ", out);
    write_result(out, result, fingerprint);
    fputs(TRAILER, out);
    fclose(out);
    errno = ENOSPC; /* what a short write means */
    const bool written = pwrite(fd, text, size, (off_t)at) == (ssize_t)size ||
                         sim_error(error, "%s", strerror(errno));
    free(text);
    return written;
}

static bool add_to(int fd, const char *text, const struct host_sarif_result *result,
                   char error[SIM_ERROR_BYTES])
{
    const size_t size = strlen(text), trailer = strlen(TRAILER);
    if (size <= trailer || strcmp(text + size - trailer, TRAILER) != 0)
        return sim_error(error, "something else has changed it");
    char fingerprint[sizeof(uint64_t) * 2 + 1];
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, result->fingerprint);
    return strstr(text, fingerprint) ||
           replace_trailer(fd, size - trailer, text[size - trailer - 1] == '[', result, fingerprint,
                           error);
}

bool host_sarif_add(const char *path, const struct host_sarif_result *result,
                    char error[SIM_ERROR_BYTES])
{
    FILE *log = fopen(path, "r+e");
    if (!log)
        return sim_error(error, "%s", strerror(errno));
    flock(fileno(log), LOCK_EX);
    char *text = NULL;
    size_t room = 0;
    const bool added =
        add_to(fileno(log), getdelim(&text, &room, '\0', log) > 0 ? text : "", result, error);
    free(text);
    fclose(log);
    return added;
}
