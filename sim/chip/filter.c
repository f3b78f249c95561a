#include "sim/chip/filter.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/chip/access.h"
#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    GRAIN_BYTES = 8
};

static void let_pass(uintptr_t begin, uintptr_t end)
{
    static const uint8_t alignments[GRAIN_BYTES] = {8, 1, 2, 1, 4, 1, 2, 1};
    for (uintptr_t at = begin - begin % GRAIN_BYTES; at < end; at += GRAIN_BYTES)
        __builtin_memcpy(&sim_filter()->passes[at], alignments, GRAIN_BYTES);
}

static void close_in(uint32_t slot, uint32_t begin, uint32_t end)
{
    begin = size_round_down(begin, GRAIN_BYTES);
    if (begin < end)
        memset((uint8_t *)sim_chip_address(slot, SIM_SRAM_PASSES_AT) + begin, 0, end - begin);
}

void sim_filter_close(uint32_t begin, uint32_t end)
{
    for (uint32_t core = 0; core < sim_exact_core_count(); core++) {
        const uint32_t *const passes_end =
            &sim_twin_use_of(sim_exact_slot_of_core(core))->passes_end;
        close_in(
            sim_exact_slot_of_core(core), begin,
            size_min(size_min(end, SIM_SRAM_BYTES), __atomic_load_n(passes_end, __ATOMIC_SEQ_CST)));
    }
}

/*
 * The table does not tell one core's memory from another's, so an offset may pass only while no
 * core's stack has reached it. It is opened before the floors are read, and a floor is lowered
 * before sim_filter_close, so one side sees the other.
 */
static void open_sram(uint32_t begin, uint32_t end)
{
    struct sim_sram_use *const own = sim_twin_use_of(sim_self.slot);
    end = size_round_up(end, GRAIN_BYTES);
    sim_store(&own->passes_end, size_max(own->passes_end, end));
    let_pass(begin, end);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* pairs with the exchange of stack_floor in stack.c */
    for (uint32_t core = 0; core < sim_exact_core_count(); core++) {
        const struct sim_sram_use *const use = sim_twin_use_of(sim_exact_slot_of_core(core));
        const uint32_t top = sim_load(&use->stack_top); /* a script may leave data above it */
        close_in(sim_self.slot, size_max(begin, sim_load(&use->stack_floor)), size_min(end, top));
    }
}

void sim_filter_see(uintptr_t address, size_t bytes, unsigned use, const void *site)
{
    const int saved = errno;
    /* A range's hook does not say what is volatile, so whatever is as small as a flag may be. */
    if (use & SIM_FILTER_RANGE)
        use = (use & SIM_USE_STORE) | (bytes <= sizeof(uint64_t) ? SIM_USE_VOLATILE : 0);
    const bool is_settled = sim_twin_check_use(address, bytes, site);
    if (!epimesh_watching) {
        const uint32_t offset = sim_exact_offset(address);
        /* The table starts empty, since only now have all the tools said what they want. */
        if (!sim_filter()->passes[UINT16_MAX]) {
            let_pass(sim_twin.count ? SIM_SRAM_BYTES : 0, sizeof sim_filter()->passes);
            sim_filter()->skips_hooks = !sim_proc_status(SIM_PROC_SELF).tracer;
        }
        if (is_settled)
            open_sram(offset, size_min(offset + bytes, SIM_SRAM_BYTES));
    }
    sim_access_see(&(struct sim_program_access){address, bytes, use,
                                                use & SIM_USE_STORE ? "store" : "load", site});
    errno = saved;
}

/* Before the program's constructors. SRAM's half lies in the window, for sim_filter_close. */
__attribute__((constructor(102))) static void install(void)
{
    const uint64_t window = sim_window_at(sim_self.segment.header, sim_self.slot);
    if (mmap(sim_filter(), sizeof *sim_filter(), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != sim_filter() ||
        mmap(sim_filter(), SIM_SRAM_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             sim_self.segment.fd, (off_t)(window + SIM_SRAM_PASSES_AT)) != sim_filter())
        sim_fail(SIM_EXIT_FAILURE, "cannot map the hooks' table: %s", strerror(errno));
    memset(sim_filter()->passes, 0, SIM_SRAM_BYTES); /* of the core's last program */
}
