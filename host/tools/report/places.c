#include "host/tools/report/places.h"

#include <stdlib.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/util/util.h"
#include "sim/util/hash.h"

static struct report_places *collected;

void report_places_collect(struct report_places *places)
{
    collected = places;
}

void report_places_clear(struct report_places *places)
{
    for (size_t i = 0; i < places->stack_count; i++) {
        struct report_stack *stack = &places->stacks[i];
        for (size_t frame = 0; frame < stack->depth; frame++) {
            free(stack->frames[frame].function);
            free(stack->frames[frame].path);
        }
        free(stack->module);
    }
    for (size_t i = 0; i < places->variable_count; i++)
        free(places->variables[i].name);
    places->stack_count = places->variable_count = 0;
}

static char *function_of(const struct report_place *place)
{
    char *name = NULL;
    size_t size = 0;
    if (place->function) {
        FILE *out = host_check_memory(open_memstream(&name, &size));
        report_print_symbol(out, place->function);
        fclose(out);
    }
    return name;
}

static char *path_of(const struct report_place *place)
{
    if (!place->file)
        return NULL;
    if (*place->path == '/' || !place->directory)
        return host_format("%s", place->path);
    return host_format("%s/%s", place->directory, place->path);
}

static void add_frames(struct report_stack *stack, struct report_image *image, uint64_t address)
{
    struct report_place places[REPORT_INLINE_DEPTH];
    const size_t count = report_image_places(image, address, places);
    for (size_t i = report_first_user_place(places, count);
         i < count && stack->depth < REPORT_MOST_FRAMES; i++)
        stack->frames[stack->depth++] =
            (struct report_frame){function_of(&places[i]), path_of(&places[i]), places[i].line};
}

/* The same place, or the same instruction where either has no callers, or else a new place. */
static struct report_stack *stack_for(const struct report_instruction *call, uint64_t callers)
{
    for (size_t i = 0; i < collected->stack_count; i++) {
        struct report_stack *known = &collected->stacks[i];
        if (known->address == call->address && strcmp(known->module, call->image->name) == 0 &&
            (known->callers == callers || known->callers == 0 || callers == 0))
            return known;
    }
    if (collected->stack_count == REPORT_MOST_PLACES)
        return NULL;
    struct report_stack *stack = &collected->stacks[collected->stack_count++];
    *stack = (struct report_stack){.module = host_format("%s", call->image->name),
                                   .address = call->address,
                                   .is_origin = true};
    add_frames(stack, call->image, call->address);
    return stack;
}

void report_note_place(const struct report_instruction *calls, size_t count, bool is_origin)
{
    uint64_t callers = 0;
    for (size_t i = 1; i < count; i++)
        callers = sim_hash(callers, &calls[i].address, sizeof calls[i].address);
    struct report_stack *stack = collected && count > 0 ? stack_for(calls, callers) : NULL;
    if (!stack)
        return;
    stack->is_origin &= is_origin;
    if (stack->callers != 0)
        return;
    stack->callers = callers;
    for (size_t i = 1; i < count; i++)
        add_frames(stack, calls[i].image, calls[i].address);
}

static void note_variable(const char *name, uint64_t begin, uint64_t end)
{
    if (collected && collected->variable_count < REPORT_MOST_VARIABLES)
        collected->variables[collected->variable_count++] =
            (struct report_named){host_format("%s", name), begin, end};
}

void report_note_global(const char *name, struct report_image *image, uint64_t address,
                        uint64_t address_in_process)
{
    if (!collected)
        return;
    const struct report_symbol symbol = report_image_symbol(image, address);
    const uint64_t begin = address_in_process - (address - symbol.address);
    if (symbol.name)
        note_variable(name, begin, begin + symbol.bytes);
    else
        note_variable(name, address_in_process, address_in_process + 1);
}

void report_note_label(const char *label)
{
    note_variable(label, 0, UINT64_MAX);
}
