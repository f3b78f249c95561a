#include "host/tools/profile/chip_code.h"

#include <stdlib.h>

#include "host/tools/profile/flow.h"
#include "host/tools/profile/routines.h"
#include "sim/segment/probes.h"
#include "sim/util/elf.h"

#define GRAPH_SECTION ".epimesh.graph"
#define FIRST_LINE "epimesh-graph 1\n"

enum {
    MOST_BLOCKS = 1 << 14, /* in a function: each has an instruction, and SRAM has 32 KB */
    FITS = 4,
    NEAR_LINES = 3, /* `a / b` and `a % b` share one native division */
};

static const double seldom = 1e-3;

struct function {
    const char *name, *unit;
    size_t first_block, entry; /* blocks; those between are numbered as the compiler did */
    bool has_blocks, is_observed;
};

struct block {
    uint8_t extra_lanes;
    bool is_observed;
};

struct statement {
    const char *place;
    size_t block, function;
    size_t observation; /* the first statement of that place, whose index its observation has */
};

/* Where a piece's figures come from. */
struct origin {
    size_t block, function;
    struct host_sum division_probes;
};

struct link {
    size_t probe, observation;
};

/* The counts are those of the blocks, each at its own index, and then those of the edges. */
struct host_chip_code {
    char *graph, *probe_list;
    struct function *functions;
    struct statement *statements;
    struct host_observation *observations;
    struct host_piece *pieces;
    struct origin *origins;
    struct sim_probe *probes;
    size_t function_count, statement_count, piece_count, probe_count, block_count, count_count;
    struct host_equation *equations; /* for each block, what enters it and what leaves it */
    double *guesses, *counts;
    struct block *blocks;
    struct host_sum layout; /* the blocks, in their order in the code */
    struct link *links;
    size_t link_count;
};

static long take_number(char **rest)
{
    const long number = (long)strtod(*rest, rest);
    *rest += **rest == ' ';
    return number;
}

/* A way into block `to`, or null for the exit. Returns the index of its count. */
static size_t add_edge(struct host_chip_code *code, const size_t *to, double guess)
{
    code->guesses[code->count_count] = guess > seldom ? guess : seldom;
    if (to)
        host_sum_add(&code->equations[2 * *to].right, code->count_count);
    return code->count_count++;
}

static void add_piece(struct host_chip_code *code, size_t block, struct host_piece piece)
{
    code->origins[code->piece_count] =
        (struct origin){.block = block, .function = code->function_count - 1};
    code->pieces[code->piece_count++] = piece;
}

static void begin_block(struct host_chip_code *code, struct function *function, size_t block)
{
    code->guesses[block] = 1;
    host_sum_add(&code->layout, block);
    host_sum_add(&code->equations[2 * block].left, block);
    host_sum_add(&code->equations[2 * block + 1].left, block);
    if (function->has_blocks)
        return;
    function->has_blocks = true;
    function->entry = block;
    add_edge(code, &block, seldom); /* calls that the graph does not show, as through a pointer */
}

/* The block of that number in the function, or false if it is none. */
static bool take_block(const struct host_chip_code *code, const struct function *function,
                       char **rest, size_t *block)
{
    const long number = take_number(rest);
    *block = function->first_block + (size_t)number;
    return number > 0 && *block < code->block_count;
}

static void read_record(struct host_chip_code *code, const char *kind, char *rest, size_t *block)
{
    struct function *const function = &code->functions[code->function_count - 1];
    size_t other = 0;
    if (strcmp(kind, "block") == 0 && take_block(code, function, &rest, &other)) {
        begin_block(code, function, *block = other);
    } else if (!function->has_blocks) {
        return;
    } else if (strcmp(kind, "edge") == 0) {
        const size_t *const to = take_block(code, function, &rest, &other) ? &other : NULL;
        const size_t edge = add_edge(code, to, (double)take_number(&rest) / 100);
        host_sum_add(&code->equations[2 * *block + 1].right, edge);
    } else if (strcmp(kind, "statement") == 0) {
        code->statements[code->statement_count++] = (struct statement){
            .place = rest, .block = *block, .function = code->function_count - 1};
    } else if (strcmp(kind, "lanes") == 0 && take_block(code, function, &rest, &other)) {
        code->blocks[other].extra_lanes = (uint8_t)(take_number(&rest) - 1);
    } else if (strcmp(kind, "instructions") == 0) {
        const unsigned count = (unsigned)take_number(&rest);
        add_piece(code, *block, (struct host_piece){.place = rest, .instructions = count});
    } else if (strcmp(kind, "call") == 0) {
        const char *const name = sim_take_word(&rest);
        const long bytes = take_number(&rest);
        add_piece(code, *block,
                  (struct host_piece){.place = rest, .routine = name, .bytes = bytes});
    }
}

/* Numbers the blocks of all functions in one row, and returns how many lines there are. */
static size_t survey(struct host_chip_code *code, size_t *functions)
{
    size_t lines = 1, first = 0;
    for (const char *line = code->graph; (line = strchr(line, '\n')); lines++) {
        line++;
        if (strncmp(line, "function ", strlen("function ")) == 0) {
            first = code->block_count;
            HOST_APPEND(code->functions, *functions) = (struct function){.first_block = first};
        } else if (strncmp(line, "block ", strlen("block ")) == 0) {
            const size_t number = strtoul(line + strlen("block "), NULL, 10);
            if (number < MOST_BLOCKS && first + number >= code->block_count)
                code->block_count = first + number + 1;
        }
    }
    return lines;
}

static void read_graph(struct host_chip_code *code)
{
    size_t functions = 0;
    const size_t lines = survey(code, &functions);
    code->statements = host_allocate(lines, sizeof *code->statements);
    code->observations = host_allocate(lines, sizeof *code->observations);
    code->pieces = host_allocate(lines, sizeof *code->pieces);
    code->origins = host_allocate(lines, sizeof *code->origins);
    code->equations = host_allocate(2 * code->block_count + 1, sizeof *code->equations);
    code->guesses = host_allocate(code->block_count + lines, sizeof *code->guesses);
    code->counts = host_allocate(code->block_count + lines, sizeof *code->counts);
    code->blocks = host_allocate(code->block_count + 1, sizeof *code->blocks);
    code->count_count = code->block_count;
    size_t block = 0;
    for (char *text = code->graph, *rest; (rest = strsep(&text, "\n"));) {
        const char *const kind = sim_take_word(&rest);
        if (strcmp(kind, "function") == 0 && code->function_count < functions) {
            struct function *const function = &code->functions[code->function_count++];
            function->name = sim_take_word(&rest);
            function->unit = rest;
        } else if (code->function_count > 0) {
            read_record(code, kind, rest, &block);
        }
    }
}

static int by_place(const void *a, const void *b)
{
    return strcmp(((const struct statement *)a)->place, ((const struct statement *)b)->place);
}

static int by_place_and_block(const void *a, const void *b)
{
    const size_t left = ((const struct statement *)a)->block;
    const size_t right = ((const struct statement *)b)->block;
    const int order = by_place(a, b);
    return order ? order : (left > right) - (left < right);
}

static void link_probe(struct host_chip_code *code, size_t probe, const char *place)
{
    const struct statement *const found =
        bsearch(&(struct statement){.place = place}, code->statements, code->statement_count,
                sizeof *found, by_place);
    if (!found)
        return;
    HOST_APPEND(code->links, code->link_count) = (struct link){probe, found->observation};
    code->observations[found->observation].value = 1;
}

/* Each statement that both builds have is observed: the blocks with its copies add up to it. */
static void link_statements(struct host_chip_code *code)
{
    struct statement *const all = code->statements;
    qsort(all, code->statement_count, sizeof *all, by_place_and_block);
    for (size_t i = 0; i < code->statement_count; i++)
        all[i].observation =
            i > 0 && by_place(&all[i - 1], &all[i]) == 0 ? all[i - 1].observation : i;
    for (size_t i = 0; i < code->probe_count; i++) {
        const struct sim_probe *const probe = &code->probes[i];
        if (probe->record.kind != SIM_PROBE_STATEMENTS)
            continue;
        for (char *places = probe->places, *place; (place = strsep(&places, "\t"));)
            link_probe(code, i, place);
    }
    for (size_t i = 0; i < code->statement_count; i++) {
        struct host_observation *const observation = &code->observations[all[i].observation];
        if (observation->value > 0) {
            for (int lane = 0; lane <= code->blocks[all[i].block].extra_lanes; lane++)
                host_sum_add(&observation->sum, all[i].block);
            code->blocks[all[i].block].is_observed = true;
            code->functions[all[i].function].is_observed = true;
        }
    }
}

static const struct function *find_function(const struct host_chip_code *code, const char *name,
                                            const char *unit)
{
    const struct function *found = NULL;
    for (const struct function *next = code->functions;
         next < code->functions + code->function_count; next++)
        if (next->has_blocks && strcmp(next->name, name) == 0 &&
            (!found || strcmp(next->unit, unit) == 0))
            found = next;
    return found;
}

/* Between FILE:LINE and FILE:LINE:COLUMN. */
static long lines_apart(const char *line, const char *place)
{
    const char *const colon = strrchr(line, ':');
    if (!colon || strncmp(line, place, (size_t)(colon + 1 - line)) != 0)
        return LONG_MAX;
    return labs(strtol(colon + 1, NULL, 10) - strtol(place + (colon + 1 - line), NULL, 10));
}

static void link_divisions(const struct host_chip_code *code, const struct host_piece *call,
                           struct host_sum *probes)
{
    const struct host_routine *const routine = host_routine_find(call);
    const bool is_long = routine && routine->is_long;
    for (long distance = 0; distance <= NEAR_LINES && probes->count == 0; distance++)
        for (size_t i = 0; i < code->probe_count; i++)
            if (code->probes[i].record.kind != SIM_PROBE_STATEMENTS &&
                (code->probes[i].record.kind == SIM_PROBE_LONG_DIVISION) == is_long &&
                lines_apart(call->place, code->probes[i].places) == distance)
                host_sum_add(probes, i);
}

/* Drops the pieces of functions that have no probes, and the calls of those that have. */
static void link_calls(struct host_chip_code *code)
{
    size_t kept = 0;
    for (size_t i = 0; i < code->piece_count; i++) {
        const struct host_piece piece = code->pieces[i];
        struct origin origin = code->origins[i];
        const struct function *const caller = &code->functions[origin.function];
        const struct function *const callee =
            piece.routine ? find_function(code, piece.routine, caller->unit) : NULL;
        if (callee)
            host_sum_add(&code->equations[2 * callee->entry].right, origin.block);
        if (!caller->is_observed || (callee && callee->is_observed))
            continue;
        if (piece.routine)
            link_divisions(code, &piece, &origin.division_probes);
        code->pieces[kept] = piece;
        code->origins[kept++] = origin;
    }
    code->piece_count = kept;
}

struct host_chip_code *host_chip_code_read(const char *program, const char **why)
{
    struct host_chip_code *const code = host_allocate(1, sizeof *code);
    size_t graph_bytes = 0, list_bytes = 0;
    code->graph = sim_elf_load(program, GRAPH_SECTION, &graph_bytes);
    code->probe_list = sim_elf_load(program, SIM_PROBES_SECTION, &list_bytes);
    if (!code->graph || strncmp(code->graph, FIRST_LINE, strlen(FIRST_LINE)) != 0) {
        *why = "has no twin build, or one by another version: see epimesh map";
        host_chip_code_free(code);
        return NULL;
    }
    code->probes =
        host_allocate(list_bytes / sizeof(struct sim_probe_record) + 1, sizeof *code->probes);
    for (char *at = code->probe_list; at && sim_probe_next(&at, code->probe_list + list_bytes,
                                                           &code->probes[code->probe_count]);)
        code->probe_count++;
    read_graph(code);
    link_statements(code);
    link_calls(code);
    if (code->link_count > 0)
        return code;
    *why = "has no probes: build it by gcc with -g, and without --no-hooks";
    host_chip_code_free(code);
    return NULL;
}

void host_chip_code_free(struct host_chip_code *code)
{
    if (!code)
        return;
    for (size_t i = 0; i < 2 * code->block_count; i++) {
        free(code->equations[i].left.terms);
        free(code->equations[i].right.terms);
    }
    for (size_t i = 0; i < code->statement_count; i++)
        free(code->observations[i].sum.terms);
    for (size_t i = 0; i < code->piece_count; i++)
        free(code->origins[i].division_probes.terms);
    free(code->layout.terms);
    free(code->links);
    void *const parts[] = {code->graph,
                           code->probe_list,
                           code->functions,
                           code->statements,
                           code->observations,
                           code->pieces,
                           code->origins,
                           code->probes,
                           code->equations,
                           code->guesses,
                           code->counts,
                           code->blocks,
                           code};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        free(parts[i]);
}

size_t host_chip_code_probe_count(const struct host_chip_code *code)
{
    return code->probe_count;
}

static struct sim_counters_probe add_up(const struct sim_counters_probe *probes,
                                        const struct host_sum *which)
{
    struct sim_counters_probe total = {0};
    for (size_t i = 0; i < which->count; i++) {
        const struct sim_counters_probe *const probe = &probes[which->terms[i]];
        total.runs += probe->runs;
        total.zero_quotients += probe->zero_quotients;
        total.quotient_bits += probe->quotient_bits;
    }
    return total;
}

/*
 * Where nothing observes a branch, a fit keeps the compiler's odds only if its guesses were of the
 * right size, and otherwise favours the way with fewer blocks. So the last fit gives the sizes.
 */
static void guess_again(struct host_chip_code *code)
{
    for (size_t i = 0; i < code->layout.count; i++) {
        const size_t block = code->layout.terms[i];
        const struct host_sum *const ways_in = &code->equations[2 * block].right;
        const struct host_sum *const ways_out = &code->equations[2 * block + 1].right;
        if (!code->blocks[block].is_observed && ways_in->count > 0)
            code->counts[block] = host_sum_total(ways_in, code->counts);
        const double all_odds = host_sum_total(ways_out, code->guesses);
        for (size_t way = 0; way < ways_out->count; way++) {
            const size_t edge = ways_out->terms[way];
            code->counts[edge] = code->counts[block] * code->guesses[edge] / all_odds;
        }
    }
}

const struct host_piece *host_chip_code_run(struct host_chip_code *code,
                                            const struct sim_counters_probe *probes,
                                            size_t *piece_count)
{
    for (size_t i = 0; i < code->statement_count; i++)
        code->observations[i].value = 0;
    const struct link *const links = code->links;
    for (size_t i = 0; i < code->link_count; i++)
        code->observations[links[i].observation].value += (double)probes[links[i].probe].runs;
    memcpy(code->counts, code->guesses, code->count_count * sizeof *code->counts);
    for (int fit = 0; fit < FITS; fit++) {
        if (fit > 0)
            guess_again(code);
        host_flow_fit(code->counts, code->equations, 2 * code->block_count, code->observations,
                      code->statement_count);
    }
    for (size_t i = 0; i < code->piece_count; i++) {
        code->pieces[i].runs = code->counts[code->origins[i].block];
        code->pieces[i].divisions = add_up(probes, &code->origins[i].division_probes);
    }
    *piece_count = code->piece_count;
    return code->pieces;
}
