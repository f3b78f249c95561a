/* Shows the symmetric heap's blocks to Valgrind and to AddressSanitizer, if either is there. */
#include <string.h>

#include "sim/pe/hooks.h"
#include "sim/pe/singleton.h"
#include "sim/tools/check/check.h"
#include "sim/util/valgrind.h"

/* Weak, so null unless the program has AddressSanitizer. */
#define ASAN_FUNCTION(symbol) __asm__(#symbol) SIM_IF_LINKED
void asan_poison(uintptr_t address, size_t bytes) ASAN_FUNCTION(__asan_poison_memory_region);
void asan_unpoison(uintptr_t address, size_t bytes) ASAN_FUNCTION(__asan_unpoison_memory_region);
void asan_on_report(void (*callback)(const char *)) ASAN_FUNCTION(__asan_set_error_report_callback);
void *asan_report_address(void) ASAN_FUNCTION(__asan_get_report_address);
const char *asan_locate(const void *address, char *name, size_t name_bytes, void **start,
                        size_t *bytes) ASAN_FUNCTION(__asan_locate_address);

enum {
    GUARD_BYTES = 1 << 16,
    LABELED_REDZONE_BYTES = 16,
    MOST_POISON_BYTES = 1 << 26 /* ASan's shadow takes real memory, an eighth of this */
};

/* For ASan: below this, all outside live blocks is poisoned. Above it, no shadow is touched. */
static uintptr_t guarded;

static void poison(uintptr_t begin, uintptr_t end)
{
    if (asan_poison && begin < end)
        asan_poison(begin, size_min(end - begin, MOST_POISON_BYTES));
}

static void unpoison(const struct sim_block *block)
{
    const uintptr_t end = block->address + block->bytes;
    if (asan_unpoison && block->address < guarded)
        asan_unpoison(block->address, size_min(end, guarded) - block->address);
    const uintptr_t reach = size_min(end + GUARD_BYTES, sim_self.heap.begin + sim_self.heap.bytes);
    poison(size_max(guarded, block->address - GUARD_BYTES), block->address);
    poison(size_max(guarded, end), reach);
    guarded = size_max(guarded, reach);
}

/* Valgrind shows a label only for addresses within it, so a live block's is on its redzone. */
static void relabel(struct sim_block *block)
{
    if (block->label)
        valgrind_unlabel(block->label);
    block->label = 0;
    if (block->name[0] && !block->freed_at)
        block->label =
            valgrind_label(block->address + block->bytes, LABELED_REDZONE_BYTES,
                           sim_format("gap after the symmetric block \"%s\"", block->name).text);
    else if (block->name[0])
        block->label = valgrind_label(block->address, block->bytes,
                                      sim_format("freed symmetric block \"%s\"", block->name).text);
}

static void block_changed(enum sim_block_change change, struct sim_block *block, size_t old_bytes)
{
    switch (change) {
    case SIM_BLOCK_ADDED:
        valgrind_allocate(block->address, block->bytes);
        unpoison(block);
        break;
    case SIM_BLOCK_RESIZED:
        valgrind_resize(block->address, old_bytes, block->bytes);
        poison(block->address + block->bytes, block->address + old_bytes);
        unpoison(block);
        break;
    case SIM_BLOCK_FREED:
        valgrind_release(block->address);
        poison(block->address, block->address + block->bytes);
        break;
    case SIM_BLOCK_NAMED:
        break;
    case SIM_BLOCK_FORGOTTEN:
        if (block->label)
            valgrind_unlabel(block->label);
        return;
    }
    relabel(block);
}

bool sim_asan_says_stack(const void *address)
{
    return asan_locate && strcmp(asan_locate(address, NULL, 0, NULL, NULL), "stack") == 0;
}

/* To ASan it is only poisoned memory. */
static void explain_asan_report(const char *text)
{
    (void)text;
    const struct sim_string place = check_say_stray(asan_report_address());
    if (place.text[0])
        sim_singleton_print(
            sim_format("epimesh: %s: that address %s\n", sim_say_pe(sim_self.pe).text, place.text)
                .text,
            SIM_FINDINGS);
}

static size_t windows_bytes(void)
{
    return (size_t)(sim_window_of(sim_self.pes - 1) - sim_self.windows) +
           ((size_t)1 << sim_self.window_bits);
}

/*
 * Valgrind's search for leaks would read, and so allocate, every page that may be read. Nor can it
 * know which of another core's bytes are defined. So the windows are forbidden, and overlooked.
 */
static void hide_from_valgrind(void)
{
    valgrind_overlook((uintptr_t)sim_self.windows, windows_bytes(), true);
    valgrind_forbid((uintptr_t)sim_self.windows, windows_bytes());
    valgrind_forbid(sim_self.heap.begin, sim_self.heap.bytes);
}

/* Valgrind warns of what is still overlooked at the end. */
static void before_exit(void)
{
    valgrind_overlook((uintptr_t)sim_self.windows, windows_bytes(), false);
}

static bool start(void)
{
    const bool active =
        sim_self.segment.header->map == SIM_MAP_WIDE && (asan_poison || valgrind_is_running());
    guarded = sim_self.heap.begin;
    if (active && valgrind_is_running())
        hide_from_valgrind();
    if (active && asan_on_report && asan_report_address)
        asan_on_report(explain_asan_report);
    return active;
}

const struct sim_tool sim_memcheck_tool = {
    .start = start, .before_exit = before_exit, .block_changed = block_changed};
