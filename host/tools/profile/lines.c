#include "host/tools/profile/lines.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/profile/json.h"
#include "host/tools/report/image.h"
#include "host/util/util.h"

/* What is known of a file or of a site. A thousand PEs mostly have the same few. */
struct answer {
    char *key;
    struct report_image *image;
    struct host_line *line;
    bool known;
};

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct answer *)a)->key, ((const struct answer *)b)->key);
}

static void free_answer(void *item)
{
    struct answer *answer = item;
    report_image_close(answer->image);
    free(answer->key);
    free(answer);
}

/* Takes the key over. */
static struct answer *answer_for(void **tree, char *key)
{
    struct answer *fresh = host_allocate(1, sizeof *fresh);
    fresh->key = key;
    struct answer *found = *(struct answer **)host_check_memory(tsearch(fresh, tree, by_key));
    if (found != fresh)
        free_answer(fresh);
    return found;
}

/* Null if the file has gone or changed. */
static struct report_image *image_of(struct host_lines *lines, const char *path, uint64_t modified)
{
    struct answer *answer =
        answer_for(&lines->images, host_format("%" PRIu64 "%s", modified, path));
    if (!answer->known && modified != 0 && sim_counters_stamp(path) == modified)
        answer->image = report_image_open(path);
    answer->known = true;
    return answer->image;
}

static char *place_of(struct report_image *image, const char *path, uint64_t address,
                      const char *routine)
{
    if (address == 0)
        return host_format("elsewhere");
    if (!image)
        return host_format("%s+%#" PRIx64, basename(path), address);
    char *text = NULL;
    size_t size = 0;
    FILE *out = host_check_memory(open_memstream(&text, &size));
    report_image_site(out, image, address, routine);
    fclose(out);
    return host_check_memory(text);
}

static char *quoted(const char *plain)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = host_check_memory(open_memstream(&text, &size));
    host_json_string(out, plain);
    fclose(out);
    return host_check_memory(text);
}

/* Takes the place over. */
static struct host_line *line_at(struct host_lines *lines, char *place, const char *routine)
{
    struct host_line **link = &lines->first;
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->place, place) == 0 && strcmp((*link)->routine, routine) == 0) {
            free(place);
            return *link;
        }
    *link = host_allocate(1, sizeof **link);
    **link = (struct host_line){.place = place,
                                .routine = host_format("%s", routine),
                                .json_place = quoted(place),
                                .json_routine = quoted(routine)};
    return *link;
}

/* A wild store may have hit the ledger, so nothing in it is trusted. */
struct host_line *host_lines_find(struct host_lines *lines, const struct sim_counters *counters,
                                  uint32_t index)
{
    const struct sim_counters_site *site =
        &counters->sites[index < SIM_COUNTERS_SITES ? index : SIM_SITE_UNKNOWN];
    const struct sim_counters_image *file =
        site->image - 1 < SIM_COUNTERS_IMAGES ? &counters->images[site->image - 1] : NULL;
    const uint64_t modified = file ? file->modified : 0;
    char *path = host_format("%.*s", PATH_MAX, file ? file->path : "");
    char *routine = host_format("%.*s", SIM_NAME_BYTES, site->routine);
    struct answer *answer =
        answer_for(&lines->sites, host_format("%" PRIx64 " %s %" PRIu64 "%s", site->address,
                                              routine, modified, path));
    if (!answer->line)
        answer->line =
            line_at(lines, place_of(image_of(lines, path, modified), path, site->address, routine),
                    routine);
    free(routine);
    free(path);
    return answer->line;
}

void host_lines_free(struct host_lines *lines)
{
    tdestroy(lines->images, free_answer);
    tdestroy(lines->sites, free_answer);
    while (lines->first) {
        struct host_line *line = lines->first;
        lines->first = line->next;
        free(line->place);
        free(line->routine);
        free(line->json_place);
        free(line->json_routine);
        free(line->link_bytes);
        free(line);
    }
}
