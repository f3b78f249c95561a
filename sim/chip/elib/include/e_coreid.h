/* Core ids and addresses. Rows and columns count from the workgroup's first core. */
#ifndef EPIMESH_E_COREID_H
#define EPIMESH_E_COREID_H

#include "e_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned int e_coreid_t;

#define E_SELF (~0)

/* A neighbour's direction is one of the last two, and the way it wraps one of the first three. */
typedef enum {
    E_GROUP_WRAP = 0,
    E_ROW_WRAP = 1,
    E_COL_WRAP = 2,
    E_PREV_CORE = 0,
    E_NEXT_CORE = 1
} e_coreid_wrap_t;

typedef enum {
    E_E16G301,
    E_E64G401
} e_chiptype_t;

typedef struct {
    e_objtype_t objtype;
    e_chiptype_t chiptype;
    e_coreid_t group_id;
    unsigned group_row, group_col; /* of the first core, in the whole address space */
    unsigned group_rows, group_cols;
    unsigned core_row, core_col;
    unsigned alignment_padding;
} e_group_config_t;

typedef struct {
    e_objtype_t objtype;
    unsigned base;
} e_emem_config_t;

extern const e_group_config_t e_group_config;
extern const e_emem_config_t e_emem_config;

e_coreid_t e_get_coreid(void);
e_coreid_t e_coreid_from_coords(unsigned row, unsigned col);
void e_coords_from_coreid(e_coreid_t coreid, unsigned *row, unsigned *col);
void e_neighbor_id(e_coreid_wrap_t dir, e_coreid_wrap_t wrap, unsigned *row, unsigned *col);

/* An address that is already global is returned as it is. */
void *e_get_global_address(unsigned row, unsigned col, const void *ptr);
e_bool_t e_is_on_core(const void *ptr);

#ifdef __cplusplus
}
#endif

#endif
