/* The types of the host's library, under the eSDK's names. Include e-hal.h. */
#ifndef E_HAL_TYPES_H
#define E_HAL_TYPES_H

#include <semaphore.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "e-hal-regs.h"

/* The eSDK's off_t. Ours is the same with and without _FILE_OFFSET_BITS. */
typedef long e_off_t;

typedef enum {
    H_D0,
    H_D1,
    H_D2,
    H_D3,
    H_D4
} e_hal_diag_t;

typedef enum {
    E_SYNC = 0,
    E_USER_INT = 9
} e_signal_t;

typedef enum {
    E_E16G301,
    E_E64G401,
    E_ESIM
} e_chiptype_t;

typedef enum {
    E_GENERIC,
    E_EMEK301,
    E_EMEK401,
    E_ZEDBOARD1601,
    E_ZEDBOARD6401,
    E_PARALLELLA1601,
    E_PARALLELLA6401,
    E_PARALLELLASIM
} e_platformtype_t;

typedef unsigned e_coreid_t;

/* Rows and columns are the chip's own, from (32, 8), unless they are said to be relative. */
typedef struct {
    e_objtype_t objtype;
    e_chiptype_t type;
    char version[32];
    unsigned arch;
    unsigned base_coreid;
    unsigned row, col, rows, cols, num_cores;
    unsigned sram_base, sram_size, regs_base, regs_size;
    e_off_t ioregs_n, ioregs_e, ioregs_s, ioregs_w;
} e_chip_t;

typedef struct {
    e_objtype_t objtype;
    e_platformtype_t type;
    char version[32];
    unsigned hal_ver;
    int initialized;
    int num_chips;
    e_chip_t *chip;
    unsigned row, col, rows, cols;
    int num_emems;
    e_memseg_t *emem;
    const struct e_target_ops *target_ops;
    void *priv;
} e_platform_t;

typedef struct {
    e_objtype_t objtype;
    e_off_t phy_base, page_base, page_offset;
    size_t map_size;
    void *mapped_base;
    void *base; /* where the host program may load and store */
} e_mmap_t;

typedef struct {
    e_objtype_t objtype;
    unsigned id;
    unsigned row, col; /* relative to the workgroup */
    e_mmap_t mems, regs;
} e_core_t;

/* A workgroup: a rectangle of cores. */
typedef struct e_epiphany_t {
    e_objtype_t objtype;
    e_chiptype_t type;
    unsigned num_cores;
    unsigned base_coreid;
    unsigned row, col, rows, cols;
    e_core_t **core; /* [row][col], relative */
    int memfd;
    void *priv;
} e_epiphany_t;

/* A buffer in DRAM, or a named region. */
typedef struct e_mem_t {
    e_objtype_t objtype;
    e_off_t phy_base, page_base, page_offset;
    size_t map_size;
    e_off_t ephy_base;
    size_t emap_size;
    void *mapped_base;
    void *base; /* where the host program may load and store */
    int memfd;
    void *priv;
} e_mem_t;

/* What the loader leaves in a core's SRAM, after the vectors. */
#define SIZEOF_IVT 0x28

typedef struct {
    e_objtype_t objtype;
    e_chiptype_t chiptype;
    e_coreid_t group_id;
    unsigned group_row, group_col, group_rows, group_cols;
    unsigned core_row, core_col; /* relative */
    unsigned alignment_padding;
} e_group_config_t;

typedef struct {
    e_objtype_t objtype;
    unsigned base;
} e_emem_config_t;

/* The table of named regions, in DRAM. Hosts of either width and the cores lay it out alike. */
#define MAX_SHM_REGIONS 64
#define ALIGN(bytes) __attribute__((aligned(bytes)))

typedef struct ALIGN(8) e_shmseg {
    __extension__ union {
        void *addr; /* in the host that made it */
        uint64_t addr_bits;
    };
    char name[256];
    uint64_t size;
    __extension__ union {
        void *paddr; /* on the cores */
        uint64_t paddr_bits;
    };
    uint64_t offset; /* from the table */
} e_shmseg_t;

typedef struct ALIGN(8) e_shmseg_pvt {
    e_shmseg_t shm_seg;
    uint32_t refcnt, valid;
} e_shmseg_pvt_t;

typedef struct ALIGN(8) e_shmtable {
    uint32_t magic, initialized;
    e_shmseg_pvt_t regions[MAX_SHM_REGIONS];
    uint64_t free_space, next_free_offset;
    uint64_t paddr_epi, paddr_cpu; /* of the table */
    __extension__ union {
        uint8_t *heap;
        uint64_t heap_bits;
    };
    __extension__ union {
        void *lock;
        uint64_t lock_bits;
    };
} e_shmtable_t;

#endif
