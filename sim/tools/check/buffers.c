/* Whether the memory behind an argument is there, and is what the call needs. */
#include "sim/tools/check/check.h"

#include "sim/memory/globals.h"
#include "sim/memory/map.h"
#include "sim/memory/variables.h"
#include "sim/util/atomic.h"

enum {
    NEARBY_BYTES = 256 /* an address this close before a block is taken to be meant for it */
};

static struct sim_string say_why(const struct check_buffer *buffer)
{
    const struct sim_string why =
        buffer->explain ? buffer->explain(buffer) : (struct sim_string){""};
    return why.text[0] ? sim_format("\n  %s", why.text) : why;
}

static _Noreturn void refuse(const struct check_buffer *buffer, const char *fault)
{
    sim_refuse(SIM_FINDING_ADDRESS, "%s %s%s", buffer->name, fault, say_why(buffer).text);
}

static void check_length(const struct check_buffer *buffer)
{
    if (check_buffer_bytes(buffer) > PTRDIFF_MAX)
        refuse(buffer, "would be larger than any memory");
}

/* The first live block that starts shortly after an address. */
static bool find_block_after(uintptr_t address, struct sim_block *block)
{
    bool found = false;
    struct sim_block next;
    for (uintptr_t from = address + NEARBY_BYTES;
         sim_blocks_find((void *)from, &next) && next.address > address; from = next.address - 1) {
        if (!next.freed_at) {
            *block = next;
            found = true;
        }
    }
    return found;
}

struct sim_string check_say_stray(const void *pointer)
{
    const uintptr_t address = (uintptr_t)pointer;
    struct sim_block below, above;
    const bool has_below =
        sim_region_has(&sim_self.heap, pointer) && sim_blocks_find(pointer, &below);
    if (has_below && address - below.address < below.bytes)
        return sim_format("is in %s", sim_say_block(&below).text);
    const size_t past = has_below ? address - (below.address + below.bytes) : SIZE_MAX;
    if (find_block_after(address, &above) &&
        (!has_below || below.freed_at || above.address - address < past))
        return sim_format("is %s before %s", sim_say_bytes(above.address - address).text,
                          sim_say_block(&above).text);
    if (has_below)
        return sim_format("is %s past the end of %s", past ? sim_say_bytes(past).text : "just",
                          sim_say_block(&below).text);
    return sim_format("%s", sim_region_has(&sim_self.heap, pointer)
                                ? "is in the symmetric heap, but in no block"
                                : "");
}

static bool find_live_block(const void *address, struct sim_block *block)
{
    return sim_blocks_find(address, block) && !block->freed_at &&
           (uintptr_t)address - block->address < block->bytes;
}

/* The program can go on if the buffer stays within the heap, all of which is mapped. */
static void report_in_heap(const struct check_buffer *buffer)
{
    const bool is_mapped = size_fits((uintptr_t)buffer->address - sim_self.heap.begin,
                                     check_buffer_bytes(buffer), sim_self.heap.bytes);
    struct sim_block block;
    const bool in_block = sim_blocks_find(buffer->address, &block) &&
                          (uintptr_t)buffer->address - block.address < block.bytes;
    const enum sim_finding finding = !is_mapped                   ? SIM_FINDING_ADDRESS
                                     : in_block && block.freed_at ? SIM_FINDING_USE_AFTER_FREE
                                                                  : SIM_FINDING_HEAP_BOUNDS;
    if (!in_block || block.freed_at) {
        sim_call_finding(finding, "%s %s", buffer->name, check_say_stray(buffer->address).text);
        return;
    }
    check_length(buffer);
    const size_t room = block.address + block.bytes - (uintptr_t)buffer->address;
    sim_call_finding(finding, "%s runs %s past %s%s", buffer->name,
                     sim_say_bytes(check_buffer_bytes(buffer) - room).text,
                     sim_say_block(&block).text, say_why(buffer).text);
}

static const struct sim_region *globals_at(const void *address)
{
    for (size_t i = 0; i < SIM_REGIONS; i++)
        if (sim_region_has(&sim_self.globals[i], address))
            return &sim_self.globals[i];
    return NULL;
}

static _Noreturn void refuse_outside_heap(const struct check_buffer *buffer)
{
    char reason[SIM_ERROR_BYTES];
    if (sim_map_explain_range &&
        sim_map_explain_range((uintptr_t)buffer->address, check_buffer_bytes(buffer), reason))
        sim_refuse(SIM_FINDING_ADDRESS, "%s: %s", buffer->name, reason);
    const bool constant = sim_globals_are_constant(buffer->address, 1);
    if (constant && buffer->written)
        sim_refuse(SIM_FINDING_ADDRESS, "%s is %s, which is constant", buffer->name,
                   sim_say_variable(buffer->address, buffer->size).text);
    if (constant || globals_at(buffer->address)) {
        check_length(buffer);
        refuse(buffer, sim_format("starts at %s and runs past the end of the globals",
                                  sim_say_variable(buffer->address, buffer->size).text)
                           .text);
    }
    const struct sim_string stray = check_say_stray(buffer->address);
    if (stray.text[0])
        sim_refuse(SIM_FINDING_ADDRESS, "%s %s", buffer->name, stray.text);
    sim_refuse(SIM_FINDING_ADDRESS, "%s is not symmetric: it is %s\n  %s", buffer->name,
               check_say_foreign(buffer->address).text, check_say_cure(buffer->address).text);
}

static bool is_within_globals(const struct check_buffer *buffer, size_t bytes)
{
    const struct sim_region *const globals = globals_at(buffer->address);
    if (globals)
        return size_fits((uintptr_t)buffer->address - globals->begin, bytes, globals->bytes);
    return !buffer->written && sim_globals_are_constant(buffer->address, bytes);
}

static void check_variable(const struct check_buffer *buffer)
{
    const size_t bytes = check_buffer_bytes(buffer);
    struct sim_span variable;
    if (!sim_variables_find(buffer->address, &variable) ||
        sim_span_holds(&variable, buffer->address, bytes))
        return;
    const size_t room = variable.address + variable.bytes - (uintptr_t)buffer->address;
    sim_call_finding(SIM_FINDING_GLOBAL_BOUNDS, "%s runs %s past the %zu-byte variable %s%s",
                     buffer->name, sim_say_bytes(bytes - room).text, variable.bytes,
                     sim_say_variable((const void *)variable.address, variable.bytes).text,
                     say_why(buffer).text);
}

size_t check_room(const void *address)
{
    for (size_t i = 0; i < SIM_RECENT_BLOCKS && __libc_single_threaded; i++)
        if (sim_span_holds(&sim_recent_blocks[i], address, 1))
            return sim_recent_blocks[i].address + sim_recent_blocks[i].bytes - (uintptr_t)address;
    struct sim_span span;
    struct sim_block block;
    if (sim_region_has(&sim_self.heap, address) && find_live_block(address, &block))
        span = (struct sim_span){block.address, block.bytes};
    else if (!sim_variables_find(address, &span))
        return SIZE_MAX;
    return span.address + span.bytes - (uintptr_t)address;
}

static _Noreturn void refuse_misaligned(const struct check_buffer *buffer)
{
    sim_refuse(SIM_FINDING_ALIGNMENT,
               "%s is misaligned: it is %s past a multiple of %zu\n  it is %s", buffer->name,
               sim_say_bytes((uintptr_t)buffer->address % buffer->alignment).text,
               buffer->alignment, sim_say_variable(buffer->address, 1).text);
}

void check_symmetric(const struct check_buffer *buffer)
{
    if (buffer->count == 0)
        return;
    const size_t bytes = check_buffer_bytes(buffer);
    if (sim_region_has(&sim_self.heap, buffer->address)) {
        if (!sim_blocks_hold(buffer->address, bytes))
            report_in_heap(buffer);
    } else if (!is_within_globals(buffer, bytes)) {
        refuse_outside_heap(buffer);
    } else if (!buffer->is_work_array) {
        check_variable(buffer);
    }
    if (buffer->alignment && !sim_is_aligned(buffer->address, buffer->alignment))
        refuse_misaligned(buffer);
    if (sim_map_see_buffer)
        sim_map_see_buffer(buffer->address, bytes);
}

void check_local(const struct check_buffer *buffer)
{
    if (buffer->count == 0)
        return;
    if (!buffer->address)
        sim_refuse(SIM_FINDING_ADDRESS, "%s is a null pointer", buffer->name);
    if (sim_region_has(&sim_self.heap, buffer->address) &&
        !sim_blocks_hold(buffer->address, check_buffer_bytes(buffer)))
        report_in_heap(buffer);
    check_length(buffer);
    if (sim_region_has(&sim_self.globals[0], buffer->address))
        check_variable(buffer);
}

void check_block_start(const void *address)
{
    struct sim_block block;
    if (sim_blocks_find(address, &block) && block.address == (uintptr_t)address) {
        if (block.freed_at)
            sim_refuse(SIM_FINDING_BAD_FREE, "ptr has been freed already: it is %s",
                       sim_say_block(&block).text);
        return;
    }
    if (find_live_block(address, &block))
        sim_refuse(SIM_FINDING_BAD_FREE, "ptr is not the start of a block: it is %s",
                   sim_say_variable(address, 1).text);
    if (sim_region_has(&sim_self.heap, address))
        sim_refuse(SIM_FINDING_BAD_FREE, "ptr %s", check_say_stray(address).text);
    if (globals_at(address) || sim_globals_are_constant(address, 1))
        sim_refuse(SIM_FINDING_BAD_FREE, "ptr is not from shmem_malloc: it is the variable %s",
                   sim_say_variable(address, SIZE_MAX).text);
    sim_refuse(SIM_FINDING_BAD_FREE, "ptr is not from shmem_malloc: it is %s",
               check_say_foreign(address).text);
}

struct sim_string check_say_count(const char *name, size_t count)
{
    if (count > PTRDIFF_MAX)
        return sim_format("%s is %td: it cannot be negative", name, (ptrdiff_t)count);
    return sim_format("%s is %zu", name, count);
}

struct sim_string check_explain_count(const struct check_buffer *buffer)
{
    const struct sim_string count =
        check_say_count(check_count_name(sim_call.event), buffer->count);
    if (buffer->size == 1 || buffer->count > PTRDIFF_MAX)
        return count;
    if (buffer->count % buffer->size == 0 && (sim_blocks_hold(buffer->address, buffer->count) ||
                                              buffer->count == check_room(buffer->address)))
        return sim_format("%s: it counts elements, not bytes", count.text);
    return sim_format("%s, and an element has %zu bytes", count.text, buffer->size);
}
