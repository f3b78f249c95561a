/* Regions of DRAM that a host has named with e_shm_alloc. */
#ifndef EPIMESH_E_SHM_H
#define EPIMESH_E_SHM_H

#include "e_mem.h"
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MAX_SHM_REGIONS 64

/* E_ERR if there is no such region. */
int e_shm_attach(e_memseg_t *mem, const char *name);
int e_shm_release(const char *name);

#ifdef __cplusplus
}
#endif

#endif
