/* The places and variables that a report names, noted as it is written. */
#ifndef HOST_TOOLS_REPORT_PLACES_H
#define HOST_TOOLS_REPORT_PLACES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct report_image;

enum {
    REPORT_MOST_PLACES = 64,
    REPORT_MOST_FRAMES = 32,
    REPORT_MOST_VARIABLES = 16,
};

struct report_frame {
    char *function, *path; /* null where the program does not say */
    int line;
};

/* Where something was done, and who called that: innermost first. */
struct report_stack {
    char *module;
    uint64_t address; /* the module's own */
    uint64_t callers; /* a hash of them, or 0 if they are not known */
    bool is_origin;   /* a block was allocated or freed here, which is not itself at fault */
    size_t depth;
    struct report_frame frames[REPORT_MOST_FRAMES];
};

struct report_named {
    char *name;          /* as the report has it: "grid[2].rows" */
    uint64_t begin, end; /* of the whole global, in its process; for a label, everything */
};

/* In the order in which the report names them. Those past the limits are in its text only. */
struct report_places {
    size_t stack_count, variable_count;
    struct report_stack stacks[REPORT_MOST_PLACES];
    struct report_named variables[REPORT_MOST_VARIABLES];
};

/* Until this is called with null, notes in `places` whatever the functions of report.h name. */
void report_places_collect(struct report_places *places);
void report_places_clear(struct report_places *places);

struct report_instruction {
    struct report_image *image;
    uint64_t address; /* the image's own */
};

/*
 * For those functions. A place is an instruction and its callers, if they are known. They may be
 * noted later than the instruction alone was.
 */
void report_note_place(const struct report_instruction *calls, size_t count, bool is_origin);
void report_note_global(const char *name, struct report_image *image, uint64_t address,
                        uint64_t address_in_process);
void report_note_label(const char *label); /* of a heap block */

#endif
