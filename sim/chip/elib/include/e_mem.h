/* Copying to and from other cores and DRAM. */
#ifndef EPIMESH_E_MEM_H
#define EPIMESH_E_MEM_H

#include "e_common.h"
#include "e_coreid.h"
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * `remote` is &e_group_config, with a core and an address; or else &e_emem_config or an attached
 * region, with an offset. They return the remote address.
 */
void *e_read(const void *remote, void *dst, unsigned row, unsigned col, const void *src, size_t n);
void *e_write(const void *remote, const void *src, unsigned row, unsigned col, void *dst, size_t n);

#ifdef __cplusplus
}
#endif

#endif
