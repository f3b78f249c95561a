#include "host/tools/profile/lines.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/util/util.h"
#include "sim/util/atomic.h"
#include "sim/util/size.h"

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

/* A frame, and its file as a copy that a PE cannot change. */
struct frame {
    uint64_t address, modified;
    char *path;
};

struct chain {
    FILE *out;
    size_t skipped, wanted; /* lines */
};

/* Adds the lines at an instruction: inlined functions have one each. None lies beyond `main`. */
static void add_callers(struct chain *chain, struct report_image *image, uint64_t address)
{
    struct report_place places[REPORT_INLINE_DEPTH];
    const size_t count = report_image_places(image, address, places);
    for (size_t i = report_first_user_place(places, count); i < count && chain->wanted > 0; i++) {
        if (chain->skipped > 0) {
            chain->skipped--;
            continue;
        }
        if (image->is_system) /* it starts a thread, or calls back */
            continue;
        chain->wanted--;
        fputs(" < ", chain->out);
        if (places[i].file)
            fprintf(chain->out, "%s:%d", places[i].file, places[i].line);
        else if (places[i].function)
            report_print_symbol(chain->out, places[i].function);
        else
            fprintf(chain->out, "%s+%#" PRIx64, image->name, address);
    }
    if (report_function_is_main(places[count - 1].function))
        chain->wanted = 0;
}

/* "halo.c:41", or with callers "halo.c:41 < main.c:20". */
static char *place_of(struct host_lines *lines, const struct frame *frames, size_t callers,
                      const char *routine)
{
    struct report_image *image = image_of(lines, frames->path, frames->modified);
    if (frames->address == 0)
        return host_format("elsewhere");
    if (!image)
        return host_format("%s+%#" PRIx64, basename(frames->path), frames->address);
    char *text = NULL;
    size_t size = 0;
    struct chain chain = {host_check_memory(open_memstream(&text, &size)), 1, callers};
    report_image_site(chain.out, image, frames->address, routine);
    /* A function that ends by jumping to the routine has left no frame of its own. */
    const uint64_t call = callers ? report_image_call(image, frames->address, routine) : 0;
    if (callers && call != frames->address - 1)
        add_callers(&chain, image, call);
    for (size_t i = 0; i <= callers && chain.wanted > 0 && frames[i].address; i++)
        if ((image = image_of(lines, frames[i].path, frames[i].modified)))
            add_callers(&chain, image, frames[i].address - 1);
    fclose(chain.out);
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
    if (!is_routine_name(copy.routine) || copy.frames->image > SIM_COUNTERS_IMAGES)
        copy = (struct sim_counters_site){.routine = "(overwritten)"};
    const size_t callers = size_min(sim_load(&counters->callers), SIM_COUNTERS_CALLERS);
    struct frame frames[1 + SIM_COUNTERS_CALLERS];
    char *key = host_format("%s", copy.routine);
    for (size_t i = 0; i <= callers; i++) {
        const uint32_t image = copy.frames[i].image - 1;
        const struct sim_counters_image *file =
            image < SIM_COUNTERS_IMAGES ? &counters->images[image] : NULL;
        frames[i] = (struct frame){copy.frames[i].address, file ? file->modified : 0,
                                   host_format("%.*s", PATH_MAX, file ? file->path : "")};
        char *longer = host_format("%s\n%" PRIx64 " %" PRIu64 " %s", key, frames[i].address,
                                   frames[i].modified, frames[i].path);
        free(key);
        key = longer;
    }
    struct cache_entry *entry = entry_for(&lines->sites, key);
    if (!entry->line)
        entry->line = line_at(lines, place_of(lines, frames, callers, copy.routine), copy.routine);
    for (size_t i = 0; i <= callers; i++)
        free(frames[i].path);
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
