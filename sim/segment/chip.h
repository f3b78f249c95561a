/* The exact map: the chips, a core's window, DRAM, and how a program names its chip. */
#ifndef SIM_SEGMENT_CHIP_H
#define SIM_SEGMENT_CHIP_H

#include "sim/segment/grid.h"

enum sim_chip {
    SIM_CHIP_NONE, /* not a program of the exact map */
    SIM_CHIP_ANY,  /* built by e-gcc: it runs on either, and by default on the smaller */
    SIM_CHIP_E16,
    SIM_CHIP_E64,
};

/* A core's id is its slot plus the first core's. An address is `id << 20 | offset`. */
enum {
    SIM_CHIP_COL_BITS = 6,
    SIM_CHIP_WINDOW_BITS = 20,
    SIM_CHIP_FIRST_ROW = 32,
    SIM_CHIP_FIRST_COL = 8,
    SIM_CHIP_FIRST_ID = SIM_CHIP_FIRST_ROW << SIM_CHIP_COL_BITS | SIM_CHIP_FIRST_COL,
    SIM_CHIP_MOST_CORES = 64,
    SIM_CHIP_MEGAHERTZ = 600,
};

/*
 * Offsets in a window. Native globals and stack frames cannot lie in SRAM, so they have room above
 * it, placed so that the low 16 bits of an address, all that a DMA chain keeps, tell them apart.
 */
enum {
    SIM_GROUP_CONFIG_AT = 0x28,
    SIM_DRAM_CONFIG_AT = 0x50,
    SIM_PROGRAM_AT = 0x100,
    SIM_FIRST_PAGE_BYTES = 0x1000, /* a native page; on the chip the least program fills it */
    SIM_SRAM_BYTES = 0x8000,
    SIM_GLOBALS_AT = 0x28000,
    SIM_STACK_AT = 0x80000,
    SIM_STACK_END = 0xe0000,
    SIM_REGISTER_FILE_AT = 0xef000, /* struct sim_registers */
    SIM_PROGRESS_AT = 0xefc00,      /* struct sim_progress */
    SIM_REGISTERS_AT = 0xf0000,     /* no memory: use sim/segment/registers.h */
    SIM_WINDOW_BYTES = 1 << SIM_CHIP_WINDOW_BITS,
};

/* In a core's process: the table that each hook looks at first (sim/chip/filter.h). */
#define SIM_FILTER_AT 0x3b7e0000

/* SIM_AREA_DRAM, as cores address it. */
#define SIM_DRAM_ADDRESS UINT32_C(0x8e000000)
#define SIM_DRAM_BYTES (UINT32_C(32) << 20)

/* The room for a host's framebuffer, and the variable that names its file to the cores. */
#define SIM_FRAMEBUFFER_ADDRESS UINT32_C(0x3d000000)
#define SIM_FRAMEBUFFER_BYTES (UINT32_C(16) << 20)
#define SIM_FRAMEBUFFER_VARIABLE "EPIMESH_FRAMEBUFFER_MEMORY"

/* Section `shared_dram` and the table of named regions both start here, as on the board. */
#define SIM_SHARED_DRAM_ADDRESS UINT32_C(0x8f000000)
#define SIM_NAMED_REGIONS_MAGIC UINT32_C(0xabcdef00)

enum {
    SIM_NAMED_REGIONS = 64,
    SIM_REGION_NAME_BYTES = 256
};

/* The eSDK's layout. Only hosts write it. */
struct sim_named_regions {
    uint32_t magic, initialized;
    struct sim_named_region {
        sim_u64 host_address;
        char name[SIM_REGION_NAME_BYTES];
        sim_u64 bytes;
        sim_u64 address; /* as cores see it */
        sim_u64 offset;  /* from the table */
        uint32_t references, valid;
    } regions[SIM_NAMED_REGIONS];
    sim_u64 free_bytes, next_free_offset;
    sim_u64 address, host_physical_address; /* of the table */
    sim_u64 host_heap, host_lock;
};

/* A program records its chip as the one word of an ELF note with this owner and type. */
#define SIM_NOTE_OWNER "Epimesh"
enum {
    SIM_NOTE_CHIP = 1
};

/* SIM_CHIP_NONE, with the reason in `error`, for any other file, the real chip's included. */
enum sim_chip sim_chip_of_program(const char *path, char error[SIM_ERROR_BYTES]);

/* "e16" or "e64"; SIM_CHIP_NONE for any other name. */
enum sim_chip sim_chip_named(const char *name);
const char *sim_chip_name(enum sim_chip chip);

/* The whole chip with its DRAM. */
struct sim_plan sim_chip_plan(enum sim_chip chip);

static inline uint32_t sim_chip_side(enum sim_chip chip)
{
    return chip == SIM_CHIP_E64 ? 8 : 4;
}

static inline enum sim_chip sim_chip_of_mesh(const struct sim_header *header)
{
    return header->rows == sim_chip_side(SIM_CHIP_E64) ? SIM_CHIP_E64 : SIM_CHIP_E16;
}

static inline uint32_t sim_chip_address(uint32_t slot, uint32_t offset)
{
    return (SIM_CHIP_FIRST_ID + slot) << SIM_CHIP_WINDOW_BITS | offset;
}

/* Whether these bytes of a window are memory: SRAM, or the native globals and stack. */
static inline bool sim_chip_is_memory(uint64_t offset, uint64_t bytes)
{
    const uint64_t end = offset < SIM_SRAM_BYTES ? SIM_SRAM_BYTES : SIM_STACK_END;
    return (offset < SIM_SRAM_BYTES || offset >= SIM_GLOBALS_AT) && offset < end &&
           bytes <= end - offset;
}

#endif
