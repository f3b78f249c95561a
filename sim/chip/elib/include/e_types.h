/* e-lib's truth values and statuses. */
#ifndef EPIMESH_E_TYPES_H
#define EPIMESH_E_TYPES_H

#include "e_native.h"
#include "e_shared.h"
#include <stdbool.h>

#endif
