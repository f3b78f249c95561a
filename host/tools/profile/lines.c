#include "host/tools/profile/lines.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/util/util.h"

/* A cached lookup of a file or of a site. A thousand PEs mostly have the same few. */
struct cache_entry {
    char *key;
    struct report_image *image;
    struct host_line *line;
    bool known;
};

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct cache_entry *)a)->key, ((const struct cache_entry *)b)->key);
}

static void free_entry(void *item)
{
    struct cache_entry *entry = item;
    report_image_close(entry->image);
    free(entry->key);
    free(entry);
}

/* Takes the key over. */
static struct cache_entry *entry_for(void **tree, char *key)
{
    struct cache_entry *fresh = host_allocate(1, sizeof *fresh);
    fresh->key = key;
    struct cache_entry *found =
        *(struct cache_entry **)host_check_memory(tsearch(fresh, tree, by_key));
    if (found != fresh)
        free_entry(fresh);
    return found;
}

/* Null if the file has gone or changed. */
static struct report_image *image_of(struct host_lines *lines, const char *path, uint64_t modified)
{
    struct cache_entry *entry =
        entry_for(&lines->images, host_format("%" PRIu64 "%s", modified, path));
    if (!entry->known && modified != 0 && sim_counters_stamp(path) == modified)
        entry->image = report_image_open(path);
    entry->known = true;
    return entry->image;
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
    **link = (struct host_line){.place = place, .routine = host_format("%s", routine)};
    return *link;
}

static bool is_routine_name(const char name[SIM_NAME_BYTES])
{
    for (size_t i = 0; i < SIM_NAME_BYTES; i++)
        if (name[i] < ' ' || name[i] > '~')
            return name[i] == '\0';
    return false;
}

/* A wild store may have hit the counters, so nothing in them is trusted. */
struct host_line *host_lines_find(struct host_lines *lines, const struct sim_counters *counters,
                                  uint32_t index)
{
    struct sim_counters_site copy =
        counters->sites[index < SIM_COUNTERS_SITES ? index : SIM_SITE_UNKNOWN];
    if (!is_routine_name(copy.routine) || copy.image > SIM_COUNTERS_IMAGES)
        copy = (struct sim_counters_site){.routine = "(overwritten)"};
    const struct sim_counters_site *site = &copy;
    const struct sim_counters_image *file =
        site->image - 1 < SIM_COUNTERS_IMAGES ? &counters->images[site->image - 1] : NULL;
    const uint64_t modified = file ? file->modified : 0;
    char *path = host_format("%.*s", PATH_MAX, file ? file->path : "");
    char *routine = host_format("%.*s", SIM_NAME_BYTES, site->routine);
    struct cache_entry *entry =
        entry_for(&lines->sites, host_format("%" PRIx64 " %s %" PRIu64 "%s", site->address, routine,
                                             modified, path));
    if (!entry->line)
        entry->line =
            line_at(lines, place_of(image_of(lines, path, modified), path, site->address, routine),
                    routine);
    free(routine);
    free(path);
    return entry->line;
}

void host_lines_free(struct host_lines *lines)
{
    tdestroy(lines->images, free_entry);
    tdestroy(lines->sites, free_entry);
    while (lines->first) {
        struct host_line *line = lines->first;
        lines->first = line->next;
        free(line->place);
        free(line->routine);
        free(line->link_bytes);
        free(line);
    }
}
