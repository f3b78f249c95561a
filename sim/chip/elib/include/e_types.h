/* e-lib's truth values and statuses. */
#ifndef EPIMESH_E_TYPES_H
#define EPIMESH_E_TYPES_H

#include "e_native.h"
#include <stdbool.h>

typedef enum {
    E_FALSE,
    E_TRUE
} e_bool_t;

typedef enum {
    E_OK = 0,
    E_ERR = -1,
    E_WARN = -2
} e_return_stat_t;

#endif
