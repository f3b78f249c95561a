/* From an instruction's address to its line in the source. */
#include "host/tools/report/image.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

enum {
    TAIL_CALL_DEPTH = 4
};

static bool unit_at(struct report_image *image, uint64_t address, Dwarf_Die *unit)
{
    /* Clang writes no address index, so ask each unit. */
    Dwarf_Addr bias;
    for (Dwarf_Die *next = NULL; (next = dwfl_module_nextcu(image->module, next, &bias));) {
        if (dwarf_haspc(next, address) > 0) {
            *unit = *next;
            return true;
        }
    }
    return false;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
    return value;
}

static const char *directory_of(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
}

static struct report_place caller_of(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    const char *file = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
    return (struct report_place){.file = file ? basename(file) : NULL,
                                 .line = (int)number_of(inlined, DW_AT_call_line),
                                 .path = file,
                                 .directory = directory_of(unit)};
}

/*
 * Collects the functions around an address, outermost first. An OpenMP region or a lambda is
 * described inside a function that does not hold its code, so those are searched too.
 */
static size_t functions_at(Dwarf_Die *parent, uint64_t address, Dwarf_Die *found, size_t room)
{
    Dwarf_Die child;
    if (room == 0 || dwarf_child(parent, &child) != 0)
        return 0;
    do {
        const int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(&child, address) > 0) {
            *found = child;
            return 1 + functions_at(&child, address, found + 1, room - 1);
        }
        const size_t count = functions_at(&child, address, found, room);
        if (count)
            return count;
    } while (dwarf_siblingof(&child, &child) == 0);
    return 0;
}

const char *report_image_function(struct report_image *image, uint64_t address)
{
    return report_image_symbol(image, address).name;
}

static bool is_fortran(Dwarf_Die *unit)
{
    const int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

size_t report_image_places(struct report_image *image, uint64_t address,
                           struct report_place places[REPORT_INLINE_DEPTH])
{
    struct report_place place = {0};
    size_t count = 0;
    Dwarf_Die unit;
    if (unit_at(image, address, &unit)) {
        Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
        const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
        if (file && dwarf_lineno(line, &place.line) == 0 && place.line > 0)
            place.file = basename(file);
        place.path = file;
        place.directory = directory_of(&unit);

        Dwarf_Die functions[REPORT_INLINE_DEPTH];
        size_t depth = functions_at(&unit, address, functions, REPORT_INLINE_DEPTH);
        for (; depth > 1; depth--) {
            place.function = dwarf_diename(&functions[depth - 1]);
            places[count++] = place;
            place = caller_of(&unit, &functions[depth - 1]);
        }
        if (depth == 1 && is_fortran(&unit)) /* whose symbols read `__mesh_MOD_step` or `MAIN__` */
            place.function = dwarf_diename(&functions[0]);
    }
    if (!place.function)
        place.function = report_image_function(image, address);
    places[count++] = place;
    return count;
}

static bool is_call(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_call_site || dwarf_tag(die) == DW_TAG_GNU_call_site;
}

static uint64_t return_address_of(Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr address = 0;
    if (dwarf_formaddr(dwarf_attr(call, DW_AT_call_return_pc, &attribute), &address) == 0)
        return address;
    if (dwarf_formaddr(dwarf_attr(call, DW_AT_call_pc, &attribute), &address) == 0)
        return address + 1;
    dwarf_lowpc(call, &address);
    return address;
}

static bool callee_of(Dwarf_Die *call, Dwarf_Die *callee)
{
    Dwarf_Attribute attribute;
    return (dwarf_attr(call, DW_AT_call_origin, &attribute) ||
            dwarf_attr(call, DW_AT_abstract_origin, &attribute)) &&
           dwarf_formref_die(&attribute, callee) && dwarf_diename(callee);
}

/* What is known of a call that may have been made by a jump. */
struct search {
    struct report_image *image;
    const char *routine;
    uint64_t found; /* the address after the jump */
    size_t matches;
};

static void search_callee(struct search *search, Dwarf_Die *callee, int depth);

/* Looks at the call in `scope` that returns to `address`, or if that is 0 at its tail calls. */
static void search_calls(struct search *search, Dwarf_Die *scope, uint64_t address, int depth)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        Dwarf_Die callee;
        if (!is_call(&child)) {
            search_calls(search, &child, address, depth);
            continue;
        }
        const bool wanted = address ? return_address_of(&child) == address
                                    : dwarf_hasattr(&child, DW_AT_call_tail_call) ||
                                          dwarf_hasattr(&child, DW_AT_GNU_tail_call);
        if (!wanted || !callee_of(&child, &callee))
            continue;
        if (strcmp(dwarf_diename(&callee), search->routine) == 0) {
            search->found = return_address_of(&child);
            search->matches++;
        } else if (depth < TAIL_CALL_DEPTH) {
            search_callee(search, &callee, depth + 1);
        }
    }
}

struct definition {
    struct search *search;
    const char *name;
    int depth;
};

static int search_definition(Dwarf_Die *function, void *argument)
{
    const struct definition *wanted = argument;
    const char *name = dwarf_diename(function);
    if (name && strcmp(name, wanted->name) == 0 && !dwarf_hasattr(function, DW_AT_inline))
        search_calls(wanted->search, function, 0, wanted->depth);
    return DWARF_CB_OK;
}

static void search_callee(struct search *search, Dwarf_Die *callee, int depth)
{
    struct definition wanted = {search, dwarf_diename(callee), depth};
    if (!dwarf_hasattr(callee, DW_AT_declaration) && !dwarf_hasattr(callee, DW_AT_inline)) {
        search_calls(search, callee, 0, depth);
        return;
    }
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(search->image->module, unit, &bias));)
        dwarf_getfuncs(unit, search_definition, &wanted, 0);
}

/* A function that ends by calling the routine leaves only its own caller's address. */
uint64_t report_image_call(struct report_image *image, uint64_t return_address, const char *routine)
{
    struct search search = {.image = image, .routine = routine};
    Dwarf_Die unit;
    if (routine && unit_at(image, return_address - 1, &unit))
        search_calls(&search, &unit, return_address, 0);
    return (search.matches == 1 ? search.found : return_address) - 1;
}

static bool is_public_header(const char *file)
{
    return file && (!strcmp(file, "shmem.h") || !strcmp(file, "shmemx.h"));
}

size_t report_first_user_place(const struct report_place *places, size_t count)
{
    size_t first = 0;
    while (first < count - 1 && is_public_header(places[first].file))
        first++;
    return first;
}

void report_image_site(FILE *out, struct report_image *image, uint64_t return_address,
                       const char *routine)
{
    struct report_place places[REPORT_INLINE_DEPTH];
    const uint64_t address = report_image_call(image, return_address, routine);
    const size_t count = report_image_places(image, address, places);
    const struct report_place *place = places + report_first_user_place(places, count);

    if (place->file) {
        fprintf(out, "%s:%d", place->file, place->line);
    } else if (place->function) {
        report_print_symbol(out, place->function);
        fputs(strncmp(place->function, "_Z", 2) ? "()" : "", out);
    } else {
        fprintf(out, "%s+%#" PRIx64, image->name, address);
    }
}
