/* The eSDK's lower layer, which it installs and some programs call. */
#ifndef E_HAL_API_LOCAL_H
#define E_HAL_API_LOCAL_H

#include <stdbool.h>

#include "e-hal.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The halves of e_read and e_write. Those that return a word return E_ERR in its place. */
int ee_read_word(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr);
ssize_t ee_write_word(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr, int data);
ssize_t ee_read_buf(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr, void *buf,
                    size_t size);
ssize_t ee_write_buf(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr,
                     const void *buf, size_t size);
int ee_read_reg(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr);
ssize_t ee_write_reg(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr, int data);
int ee_mread_word(e_mem_t *mbuf, e_off_t from_addr);
ssize_t ee_mwrite_word(e_mem_t *mbuf, e_off_t to_addr, int data);
ssize_t ee_mread_buf(e_mem_t *mbuf, e_off_t from_addr, void *buf, size_t size);
ssize_t ee_mwrite_buf(e_mem_t *mbuf, e_off_t to_addr, const void *buf, size_t size);
ssize_t ee_mread(e_mem_t *mbuf, e_off_t from_addr, void *buf, size_t size);
ssize_t ee_mwrite(e_mem_t *mbuf, e_off_t to_addr, const void *buf, size_t size);

/* By an address as the cores use it: on the chip, or in DRAM. */
ssize_t ee_read_abs(unsigned address, void *buf, size_t size);
ssize_t ee_write_abs(unsigned address, void *buf, size_t size);

int ee_reset_core(e_epiphany_t *dev, unsigned row, unsigned col);
int e_reset_core(e_epiphany_t *dev, unsigned row, unsigned col); /* its older name */
int ee_soft_reset_core(e_epiphany_t *dev, unsigned row, unsigned col);
int ee_reset_group(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols);
int ee_start_group(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols);

/* Between a core's id, and its number or its coordinates within a workgroup. */
unsigned ee_get_num_from_id(e_epiphany_t *dev, unsigned coreid);
unsigned ee_get_id_from_coords(e_epiphany_t *dev, unsigned row, unsigned col);
unsigned ee_get_id_from_num(e_epiphany_t *dev, unsigned corenum);
void ee_get_coords_from_id(e_epiphany_t *dev, unsigned coreid, unsigned *row, unsigned *col);

/* Round up and down to whole pages. */
unsigned long ee_rndu_page(unsigned long size);
unsigned long ee_rndl_page(unsigned long size);

/* Memory is mapped into the host, as on a board, so the target counts as native. */
bool ee_native_target_p(void);
bool ee_esim_target_p(void);
bool ee_pal_target_p(void);

#ifdef __cplusplus
}
#endif

#endif
