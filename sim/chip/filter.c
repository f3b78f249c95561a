#include "sim/chip/filter.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/chip/access.h"
#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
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
        if (!sim_filter()->passes[UINT16_MAX])
            let_pass(sim_twin.count ? SIM_SRAM_BYTES : 0, sizeof sim_filter()->passes);
        if (is_settled)
            let_pass(offset, size_min(offset + bytes, SIM_SRAM_BYTES));
    }
    sim_access_see(&(struct sim_program_access){address, bytes, use,
                                                use & SIM_USE_STORE ? "store" : "load", site});
    errno = saved;
}

/* Before the program's constructors. */
__attribute__((constructor(102))) static void install(void)
{
    if (mmap(sim_filter(), sizeof *sim_filter(), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != sim_filter())
        sim_fail(SIM_EXIT_FAILURE, "cannot map the hooks' table: %s", strerror(errno));
}
