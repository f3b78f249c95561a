/* Putting the program's variables into the window and DRAM. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/chip/exact.h"
#include "sim/chip/race.h"
#include "sim/memory/globals.h"
#include "sim/util/elf.h"
#include "sim/util/loaded.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

static bool is_warm(void)
{
    return sim_self.assignment->options & SIM_OPTION_WARM;
}

/*
 * Sections placed in SRAM or DRAM are linked as not loadable: the kernel may refuse low addresses,
 * and would give each core a private copy of DRAM.
 */
static bool load_section(const struct sim_elf *elf, const Elf64_Shdr *section, uintptr_t *sram_end)
{
    if ((section->sh_flags & SHF_ALLOC) || section->sh_addr == 0 || section->sh_size == 0)
        return true;
    uintptr_t to = (uintptr_t)section->sh_addr;
    const size_t bytes = (size_t)section->sh_size;
    uint32_t slot;
    if (!sim_exact_is_dram(to) && !sim_exact_slot_of(to, &slot)) {
        errno = EFAULT; /* in the SRAM of a core that only the larger chip has */
        return false;
    }
    if (sim_exact_is_local(to)) {
        *sram_end = size_max(*sram_end, to + bytes);
        to = sim_chip_address(sim_self.slot, to);
    }
    return is_warm() || section->sh_type == SHT_NOBITS ||
           sim_elf_read(elf, (void *)to, bytes, section->sh_offset);
}

static bool load_sections(uintptr_t *sram_end)
{
    struct sim_elf elf;
    if (!sim_elf_open(&elf, "/proc/self/exe"))
        return false;
    bool good = true;
    Elf64_Shdr section;
    for (size_t i = 0; good && i < elf.header.e_shnum; i++)
        good = sim_elf_section(&elf, i, &section) && load_section(&elf, &section, sram_end);
    sim_elf_close(&elf);
    return good;
}

/* The last run's values stay, but not those that the dynamic linker set, such as stdout. */
static bool adopt_globals(const struct sim_region *pages)
{
    const struct dl_phdr_info *const program = sim_executable();
    const Elf32_Rel *const relocations = (const void *)sim_loaded_tag(program, DT_REL);
    const Elf32_Sym *const symbols = (const void *)sim_loaded_tag(program, DT_SYMTAB);
    for (size_t i = 0; i < sim_loaded_tag(program, DT_RELSZ) / sizeof *relocations; i++) {
        const Elf32_Rel *const set = &relocations[i];
        if (sim_region_has(pages, (void *)set->r_offset))
            memcpy((void *)sim_chip_address(sim_self.slot, set->r_offset), (void *)set->r_offset,
                   ELF32_R_TYPE(set->r_info) == R_386_COPY
                       ? symbols[ELF32_R_SYM(set->r_info)].st_size
                       : sizeof(void *));
    }
    const uint64_t at = sim_window_at(sim_self.segment.header, sim_self.slot) + pages->offset;
    return mmap((void *)pages->begin, pages->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                sim_self.segment.fd, (off_t)at) != MAP_FAILED;
}

bool sim_exact_load(const struct sim_region *pages, uintptr_t *sram_end,
                    char error[SIM_ERROR_BYTES])
{
    *sram_end = 0;
    sim_race_load();
    if (!is_warm() && !sim_globals_share(pages, 0, error))
        return false;
    if ((!is_warm() || adopt_globals(pages)) && load_sections(sram_end))
        return true;
    return sim_error(error, "cannot load %s into its core's memory: %s", program_invocation_name,
                     strerror(errno));
}
