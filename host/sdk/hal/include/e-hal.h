/*
 * The eSDK's host library, on Epimesh's virtual board. Unless noted, a function returns E_OK, or
 * E_ERR after it has printed the reason on standard error. A core is named by its row and column
 * within a workgroup.
 */
#ifndef E_HAL_H
#define E_HAL_H

#include "e-hal-regs.h"
#include "e-hal-types.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Joins the board that EPIMESH_BOARD names, or starts one that lasts as long as this process. `hdf`
 * is a platform description, or null for EPIPHANY_HDF's or else a 16-core Parallella.
 */
int e_init(const char *hdf);
int e_get_platform_info(e_platform_t *platform);
int e_finalize(void);

/* A workgroup, counted from the chip's first core. Closing it leaves its cores as they are. */
int e_open(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols);
int e_close(e_epiphany_t *dev);

/* A view of DRAM, `offset` bytes past 0x8e000000. Nothing is reserved or cleared. */
int e_alloc(e_mem_t *mbuf, e_off_t offset, size_t size);
int e_free(e_mem_t *mbuf);

/*
 * `dev` is a workgroup, or a buffer, for which the row and column mean nothing. These return how
 * many bytes were moved, which is 4 for a register, or E_ERR.
 */
ssize_t e_read(void *dev, unsigned row, unsigned col, e_off_t from_addr, void *buf, size_t size);
ssize_t e_write(void *dev, unsigned row, unsigned col, e_off_t to_addr, const void *buf,
                size_t size);

/* A reset stops cores, and keeps their memory and their programs. e_reset_chip does nothing. */
#define e_reset e_reset_system
int e_reset_system(void);
int e_reset_chip(void);
int e_reset_group(e_epiphany_t *dev);

/* Starts main in a core that was loaded or reset, or idles. One that left main stays halted. */
int e_start(e_epiphany_t *dev, unsigned row, unsigned col);
int e_start_group(e_epiphany_t *dev);

/* Raises the core's E_USER_INT. */
int e_signal(e_epiphany_t *dev, unsigned row, unsigned col);
int e_halt(e_epiphany_t *dev, unsigned row, unsigned col);
int e_resume(e_epiphany_t *dev, unsigned row, unsigned col);

/*
 * Named regions of DRAM, which cores can look up. One lasts until each e_shm_alloc and e_shm_attach
 * has had its e_shm_release. These fail silently, with errno: EINVAL, EEXIST, ENOMEM or ENOENT.
 */
int e_shm_alloc(e_mem_t *mbuf, const char *name, size_t size);
int e_shm_attach(e_mem_t *mbuf, const char *name);
int e_shm_release(const char *name);
e_shmtable_t *e_shm_get_shmtable(void);
int e_shm_put_shmtable(void);
int e_shm_init(void);
void e_shm_finalize(void);

/* Cores are numbered row by row within their workgroup. */
unsigned e_get_num_from_coords(e_epiphany_t *dev, unsigned row, unsigned col);
void e_get_coords_from_num(e_epiphany_t *dev, unsigned corenum, unsigned *row, unsigned *col);

/* `addr` is an address as the cores use it. */
e_bool_t e_is_addr_on_chip(void *addr);
e_bool_t e_is_addr_on_group(e_epiphany_t *dev, void *addr);
e_bool_t e_is_addr_in_emem(uintptr_t addr);

/* From H_D1, calls are traced on standard error; from H_D2, transfers too. Returns the old level.
 */
e_hal_diag_t e_set_host_verbosity(e_hal_diag_t verbose);

/* Programs use the loader without its header. This sets the host library's level too. */
typedef enum {
    L_D0,
    L_D1,
    L_D2,
    L_D3,
    L_D4 = 40
} e_loader_diag_t;
e_loader_diag_t e_set_loader_verbosity(e_loader_diag_t verbose);

#ifdef __cplusplus
}
#endif

/* Some declare these two themselves, in an older form that the prototypes would clash with. */
#if defined __cplusplus || (defined __STDC_VERSION__ && __STDC_VERSION__ > 201710L)
#include "e-loader.h"
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
int e_load(), e_load_group();
#pragma GCC diagnostic pop
#endif

#endif
