/*
 * How deep the chip's stack would be now. Each native frame has an entry on a shadow stack, with
 * the bytes that the chip's frames take down to there. The two compilers inline differently, so the
 * twin's map says what each call costs: see host/twin/calls.awk.
 */
#include <string.h>

#include "sim/chip/exact.h"
#include "sim/chip/filter.h"
#include "sim/chip/sram.h"
#include "sim/chip/twin/twin.h"
#include "sim/util/size.h"

#define KEEPS_SSE __attribute__((target("general-regs-only")))
#define INLINE_KEEPING_SSE static inline __attribute__((always_inline)) KEEPS_SSE

enum {
    MOST_FRAMES = (SIM_STACK_END - SIM_STACK_AT) / sizeof(uintptr_t) + 1,
    REMEMBERED_STEPS = 4096,
    CALL_OPCODE = 0xe8,
    CALL_BYTES = 5,
    LONGEST_PROLOGUE_BYTES = 24, /* with the call of the hook */
    NAMED_FRAMES = 6,            /* at each end of a long chain */
    LONGEST_CYCLE = 4,
};

/* What one call does to the chip's stack. */
struct step {
    uintptr_t site, return_address;
    const struct sim_chip_function *caller;
    const struct sim_chip_function *callee; /* the caller, if the chip has the call inlined */
    const char *between;                    /* the chip's frames that the native program lacks */
    uint32_t bytes;
    uint32_t reach; /* those, and what the callee may call unseen */
};

struct frame {
    uintptr_t slot;                           /* of its native return address */
    const struct sim_chip_function *function; /* that has the chip's frame for it */
    const char *between;                      /* null if it is inlined there */
    uint32_t depth;
    uint32_t array_bytes; /* of that */
    uintptr_t arrays_end; /* natively; 0 until it has one */
};

static struct frame frames[MOST_FRAMES], *top = frames;
static struct step steps[REMEMBERED_STEPS];
static uint32_t peak;
static bool reported;

/* The frames at the peak. Formatting them at each new one would be slow. */
static struct frame deepest[SIM_SRAM_BYTES / sizeof(uint64_t)];
static size_t deepest_count;

static bool is_same_call(const struct frame *one, const struct frame *other)
{
    return one->function == other->function && strcmp(one->between, other->between) == 0 &&
           one->array_bytes == other->array_bytes;
}

/* How often the `length` frames from `first` follow each other. */
static size_t repeats_of(size_t first, size_t length)
{
    size_t next = first + length;
    while (next < deepest_count && is_same_call(&deepest[next], &deepest[next - length]))
        next++;
    return (next - first) / length;
}

static struct sim_string say_frame(const struct frame *frame)
{
    const char *const name = frame->function->name;
    return sim_format("%s%s%.*s (%u%s)", frame->between, *frame->between ? " > " : "",
                      (int)strcspn(name, "@"), name, frame->function->frame_bytes,
                      frame->array_bytes ? sim_format(" + %u", frame->array_bytes).text : "");
}

/* Says one frame or a recursion, and returns the number of frames in it. */
static size_t say_run(size_t first, struct sim_string *text)
{
    size_t length = 1;
    while (length <= LONGEST_CYCLE && repeats_of(first, length) < 2)
        length++;
    *text = say_frame(&deepest[first]);
    if (length > LONGEST_CYCLE)
        return 1;
    for (size_t i = 1; i < length; i++)
        *text = sim_format("%s > %s", text->text, say_frame(&deepest[first + i]).text);
    const size_t repeats = repeats_of(first, length);
    *text = sim_format(length > 1 ? "[%s] x %zu" : "%s x %zu", text->text, repeats);
    return length * repeats;
}

struct sim_string sim_twin_say_deepest(void)
{
    struct sim_string text = {""}, run;
    for (size_t at = 0, runs = 0; at < deepest_count; runs++) {
        if (runs == NAMED_FRAMES && deepest_count - at > NAMED_FRAMES + 1) {
            at = deepest_count - NAMED_FRAMES;
            text = sim_format("%s > ...", text.text);
        }
        at += say_run(at, &run);
        text = sim_format("%s%s%s", text.text, runs ? " > " : "", run.text);
    }
    const char *const unseen = deepest_count ? deepest[deepest_count - 1].function->unseen : "";
    return sim_say_text(sim_format("%s%s%s", text.text, *unseen ? " > " : "", unseen).text);
}

static struct sim_string say_claim(union sim_sram_claim claim)
{
    const struct sim_string buffer =
        sim_format("a buffer at literal addresses up to 0x%x, which", claim.end - 1);
    uint32_t slot;
    if (claim.slot == SIM_SRAM_HOST || !sim_exact_slot_of(sim_chip_address(claim.slot, 0), &slot))
        return sim_format("%s the host uses", buffer.text);
    if (sim_twin_use_of(slot)->program != sim_twin.hash || sim_exact_pe_of(slot) < 0)
        return sim_format("%s core 0x%03x uses", buffer.text, SIM_CHIP_FIRST_ID + slot);
    return sim_format("%s PE %d uses at %s", buffer.text, sim_exact_pe_of(slot),
                      sim_say_site((const void *)claim.site).text);
}

static const struct sim_part *highest_part_below(uint32_t stack_top)
{
    const struct sim_part *highest = NULL;
    for (const struct sim_part *part = sim_twin.parts; part < sim_twin.parts + sim_twin.count;
         part++)
        if (part->kind < SIM_PART_STACK && part->begin < stack_top &&
            (!highest || part->end > highest->end))
            highest = part;
    return highest;
}

static void report(uint32_t floor, const struct sim_string *victim, const char *cure,
                   uintptr_t site)
{
    reported = true;
    sim_finding(SIM_FINDING_CHIP_STACK,
                "on the chip, the stack of %s would take %u bytes at %s\n"
                "  it would grow down to 0x%x, and overwrite %s\n"
                "  the calls, with their frames' bytes, are %s%s",
                sim_say_pe(sim_self.pe).text, peak, sim_say_site((const void *)site).text, floor,
                victim->text, sim_twin_say_deepest().text, cure);
}

static void check_floor(uint32_t floor, uintptr_t site)
{
    const struct sim_sram_use *const use = sim_twin_use_of(sim_self.slot);
    const union sim_sram_claim claim = {.whole =
                                            __atomic_load_n(&use->highest.whole, __ATOMIC_SEQ_CST)};
    static const struct sim_part *part;
    part = part ? part : highest_part_below(sim_load(&use->stack_top));
    if (claim.end > floor && (!part || claim.end > part->end)) {
        const struct sim_string victim = say_claim(claim);
        report(floor, &victim, "", site);
    } else if (part && part->end > floor) {
        const struct sim_part *const below =
            part->kind == SIM_PART_GUARD
                ? sim_sram_map_find(&sim_twin, SIM_PART_HEAP, 0, SIM_SRAM_BYTES)
                : NULL;
        const struct sim_string victim = sim_say_text(
            sim_format("%s%s%s", sim_sram_map_say(&sim_twin, part, floor, part->end).text,
                       part->kind == SIM_PART_GUARD ? ", which follows " : "",
                       part->kind != SIM_PART_GUARD ? ""
                       : below                      ? sim_part_description(SIM_PART_HEAP)
                                                    : sim_part_description(SIM_PART_GLOBALS))
                .text);
        report(floor, &victim,
               below ? "\n  -Wl,--defsym=chip_stack_bytes=N gives the stack more" : "", site);
    }
}

static void reach(uint32_t depth, uintptr_t site)
{
    struct sim_sram_use *const use = sim_twin_use_of(sim_self.slot);
    const uint32_t stack_top = sim_load(&use->stack_top);
    if (depth <= peak)
        return;
    const bool was_full = peak >= stack_top;
    peak = depth;
    if (was_full)
        return;
    deepest_count = 0;
    for (const struct frame *frame = frames; frame <= top; frame++)
        if (frame->between && deepest_count < sizeof deepest / sizeof *deepest)
            deepest[deepest_count++] = *frame;
        else if (deepest_count > 0)
            deepest[deepest_count - 1].array_bytes += frame->array_bytes;
    const uint32_t floor = stack_top - size_min(depth, stack_top);
    sim_filter_close(floor, __atomic_exchange_n(&use->stack_floor, floor, __ATOMIC_SEQ_CST));
    if (!reported)
        check_floor(floor, site);
}

/* Drops the frames that have returned, or that a longjmp has left. */
INLINE_KEEPING_SSE struct frame *unwind(uintptr_t slot)
{
    struct sim_filter *const filter = (struct sim_filter *)SIM_FILTER_AT;
    const uintptr_t returned_at = filter->returned_at;
    filter->returned_at = 0;
    if (returned_at > slot && returned_at < SIM_STACK_END) /* and so not another thread's */
        slot = returned_at;
    struct frame *frame = top;
    while (frame->slot <= slot)
        frame--;
    return top = frame;
}

INLINE_KEEPING_SSE bool is_on_stack(uintptr_t address)
{
    return address >= SIM_STACK_AT && address < SIM_STACK_END;
}

/* Its place in a hash table with linear probing; the site there is 0 if it is new. */
INLINE_KEEPING_SSE struct step *step_for(uintptr_t site, uintptr_t return_address,
                                         const struct frame *caller)
{
    for (size_t at = site ^ return_address ^ (uintptr_t)caller->function;; at++) {
        struct step *const step = &steps[at % REMEMBERED_STEPS];
        if ((step->site == site && step->return_address == return_address &&
             step->caller == caller->function) ||
            !step->site)
            return step;
    }
}

INLINE_KEEPING_SSE void push(struct frame *caller, const struct step *step, uintptr_t slot)
{
    struct frame *const frame = caller + 1;
    frame->slot = slot;
    frame->function = step->callee;
    frame->between = step->between;
    frame->depth = caller->depth + step->bytes;
    frame->array_bytes = 0;
    frame->arrays_end = 0;
    top = frame;
}

KEEPS_SSE bool sim_twin_try_enter(uintptr_t site, const uintptr_t *slot)
{
    if (!is_on_stack((uintptr_t)slot))
        return true;
    struct frame *const caller = unwind((uintptr_t)slot);
    const struct step *const step = step_for(site, *slot, caller);
    if (!step->site || caller->depth + step->reach > peak)
        return false;
    push(caller, step, (uintptr_t)slot);
    return true;
}

static const struct sim_chip_function *function_at(uintptr_t site)
{
    for (size_t i = 0; i < sim_twin.function_count; i++)
        if (sim_twin.functions[i].site == site)
            return &sim_twin.functions[i];
    return NULL;
}

static const struct sim_chip_call *call_of(const char *caller, const char *callee)
{
    for (size_t i = 0; i < sim_twin.call_count; i++)
        if (strcmp(sim_twin.chip_calls[i].caller, caller) == 0 &&
            strcmp(sim_twin.chip_calls[i].callee, callee) == 0)
            return &sim_twin.chip_calls[i];
    return NULL;
}

static bool is_direct_call(uintptr_t site, uintptr_t return_address)
{
    const uint8_t *const call = (const uint8_t *)return_address - CALL_BYTES;
    uint32_t distance;
    memcpy(&distance, call + 1, sizeof distance);
    return *call == CALL_OPCODE && site - (return_address + distance) <= LONGEST_PROLOGUE_BYTES;
}

static struct step plan_step(uintptr_t site, uintptr_t return_address,
                             const struct sim_chip_function *caller)
{
    struct step step = {site, return_address, caller, caller, NULL, 0, 0};
    const struct sim_chip_function *const callee = function_at(site);
    if (!callee)
        return step;
    const bool from_program = sim_sram_is_program_code((const void *)return_address);
    const bool is_direct = from_program && is_direct_call(site, return_address);
    const struct sim_chip_call *call = call_of(caller->name, callee->name);
    if (!call && is_direct)
        return step;
    if (!call && from_program)
        call = call_of(caller->name, "*");
    /* An interrupt, or a library that calls back, may be anywhere among the unseen calls. */
    const bool is_unforeseen = !from_program && caller->site != 0;
    step.callee = callee;
    step.between = is_unforeseen ? caller->unseen : call ? call->between : "";
    step.bytes = callee->frame_bytes + (is_unforeseen ? caller->unseen_bytes
                                        : call        ? call->bytes
                                                      : 0);
    step.reach = step.bytes + callee->unseen_bytes;
    return step;
}

void sim_twin_enter(uintptr_t site, const uintptr_t *slot)
{
    struct frame *const caller = unwind((uintptr_t)slot);
    const struct step step = plan_step(site, *slot, caller->function);
    static size_t planned;
    if (++planned % (REMEMBERED_STEPS / 2) == 0) /* so that the table never fills */
        memset(steps, 0, sizeof steps);
    *step_for(site, *slot, caller) = step;
    push(caller, &step, (uintptr_t)slot);
    reach(caller->depth + step.reach, site);
}

void sim_twin_resize(uintptr_t site, uintptr_t now, size_t grown)
{
    struct frame *const frame = is_on_stack(now + grown) ? unwind(now + grown) : frames;
    if (frame == frames || (!frame->arrays_end && grown == 0))
        return;
    if (!frame->arrays_end)
        frame->arrays_end = now + grown;
    frame->depth -= frame->array_bytes;
    frame->array_bytes = frame->arrays_end - size_min(now, frame->arrays_end);
    frame->depth += frame->array_bytes;
    reach(frame->depth + frame->function->unseen_bytes, site);
}

void sim_twin_follow_stack(void)
{
    const struct sim_chip_function *const start = function_at(0);
    if (!start)
        return;
    frames[0] = (struct frame){UINTPTR_MAX, start, "", start->frame_bytes, 0, 0};
    sim_filter()->follows_calls = true;
    reach(start->frame_bytes + start->unseen_bytes, (uintptr_t)sim_program.main + 1);
}
