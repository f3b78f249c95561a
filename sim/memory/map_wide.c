/* The wide map: sparse windows as large as asked for, each a heap and then the globals. */
#include "sim/memory/map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "sim/memory/globals.h"
#include "sim/memory/page_tables.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/segment/mapping.h"
#include "sim/segment/settings.h"
#include "sim/util/atomic.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

/* Only a hint. Valgrind can map the most there. */
#define WINDOWS_HINT ((uintptr_t)UINT64_C(0x200000000000))

/*
 * The heap has one address on all PEs, as on the chip, for programs that pass pointers to one
 * another. The second is for ThreadSanitizer, and for kernels with 39-bit addresses.
 */
#if SIZE_MAX > UINT32_MAX
static const uintptr_t heap_addresses[] = {0x1c0000000000, 0x4000000000};
#else
static const uintptr_t heap_addresses[] = {0x20000000};
#endif

/* What sim_map_open has found, and sim_map_attach moves into the window. */
static struct sim_region globals[SIM_REGIONS];
static uint64_t globals_bytes;

/* Where this PE's window lay when the globals were last moved into it, or 0. */
static uint64_t window_at;

bool sim_map_plan_singleton(struct sim_plan *plan, char error[SIM_ERROR_BYTES])
{
    *plan = (struct sim_plan){.map = SIM_MAP_WIDE, .rows = 1, .cols = 1};
    return sim_setting_heap_bytes(plan->rows, plan->cols, &plan->heap_bytes, error);
}

/* Spare room in each window, for PEs whose programs have more globals. Under a limit, little. */
static uint64_t room_for_other_programs(const struct sim_header *header)
{
    enum {
        MOST_BYTES = 64 << 20,
        SHARE_OF_LIMIT = 32
    };
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY}, file = addresses;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_FSIZE, &file);
    if (addresses.rlim_cur > SIZE_MAX)
        addresses.rlim_cur = SIZE_MAX;
    const uint64_t limit = addresses.rlim_cur < file.rlim_cur ? addresses.rlim_cur : file.rlim_cur;
    const uint64_t room = limit / SHARE_OF_LIMIT / (header->rows << header->col_bits);
    return room < MOST_BYTES ? room : MOST_BYTES;
}

/* Only a core knows the size of its globals, and the environment behind a wrapper. */
static bool settle_layout(char error[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    const char *const announced = getenv(SIM_GLOBALS_VARIABLE);
    const uint64_t most = size_max(globals_bytes, announced ? strtoul(announced, NULL, 10) : 0);
    uint64_t heap_bytes;
    if (!sim_setting_heap_bytes(header->rows, header->cols, &heap_bytes, error) ||
        !sim_segment_settle_windows(&sim_self.segment, heap_bytes,
                                    most + room_for_other_programs(header), error))
        return false;
    if (header->heap_bytes + globals_bytes <= UINT64_C(1) << header->window_bits)
        return true;
    return sim_error(error, "PE %d has far more globals than the first PE to start", sim_self.pe);
}

/* Aligned to its size, so that an aligned offset is an aligned address on every PE. */
static void *map_heap(size_t bytes, uint64_t at)
{
    const size_t alignment = (size_t)1 << size_bits_for(bytes);
    for (size_t i = 0; i < sizeof heap_addresses / sizeof *heap_addresses; i++) {
        void *const heap = sim_mapping_open(sim_self.segment.fd, at, bytes, heap_addresses[i]);
        if (!heap || ((uintptr_t)heap == heap_addresses[i] && sim_is_aligned(heap, alignment)))
            return heap;
        sim_mapping_close(heap, bytes);
    }
    return sim_mapping_open_aligned(sim_self.segment.fd, at, bytes, alignment);
}

static void compare_heap_address(uintptr_t own)
{
    sim_u64 first = 0;
    if (!__atomic_compare_exchange_n(&sim_self.segment.common->heap_address, &first, own, false,
                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED) &&
        first != own)
        sim_finding(SIM_FINDING_HEAP_ADDRESS,
                    "the heap of PE %d is at %#" PRIxPTR " and another PE's at %#" PRIx64
                    ", as the usual place was taken: a pointer into it means nothing to another PE",
                    sim_self.pe, own, first);
}

static uint64_t all_windows_bytes(void)
{
    const struct sim_header *const header = sim_self.segment.header;
    return sim_window_at(header, header->rows << header->col_bits) - sim_window_at(header, 0);
}

static bool explain_no_room(char error[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    return sim_error(error,
                     "cannot reserve %" PRIu64
                     " MiB of address space for the PEs' memory (%s): %s, "
                     "or raise ulimit -v",
                     all_windows_bytes() >> 20, strerror(errno),
                     header->heap_bytes > globals_bytes ? "lower SHMEM_SYMMETRIC_SIZE"
                                                        : "use fewer PEs or smaller globals");
}

bool sim_map_open(char error[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    if (header->map != SIM_MAP_WIDE)
        return sim_error(
            error, "this mesh has the chip's address map: build the program with oshcc --chip");
    globals_bytes = sim_globals_can_be_shared() ? sim_globals_find(globals) : 0;
    if (!settle_layout(error))
        return false;
    const uint64_t first = sim_window_at(header, 0), bytes = all_windows_bytes();
    uint8_t *const windows = bytes <= SIZE_MAX ? sim_mapping_open(sim_self.segment.fd, first,
                                                                  (size_t)bytes, WINDOWS_HINT)
                                               : NULL;
    if (!windows)
        return explain_no_room(error);
    sim_page_tables_guard(windows, (size_t)bytes);
    sim_self.window_bits = header->window_bits;
    sim_self.windows =
        windows + (sim_window_at(header, sim_self.assignment->workgroup.first_slot) - first);
    return true;
}

bool sim_map_attach(char error[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    void *const heap = map_heap((size_t)header->heap_bytes, sim_window_at(header, sim_self.slot));
    if (!heap)
        return explain_no_room(error);
    compare_heap_address((uintptr_t)heap);
    sim_self.heap = (struct sim_region){(uintptr_t)heap, (size_t)header->heap_bytes, 0};
    for (size_t i = 0; i < SIM_REGIONS && globals[i].bytes > 0; i++) {
        globals[i].offset += header->heap_bytes;
        const uint64_t from = window_at ? window_at + sim_self.globals[i].offset : 0;
        if (!sim_globals_share(&globals[i], from, error))
            return false;
        sim_self.globals[i] = globals[i];
    }
    window_at = sim_window_at(header, sim_self.slot);
    return true;
}
