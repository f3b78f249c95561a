/* Attributes that place and align a core's variables. */
#ifndef EPIMESH_E_COMMON_H
#define EPIMESH_E_COMMON_H

#include "e_native.h"

#define ALIGN(bytes) __attribute__((aligned(bytes)))
#define PACKED __attribute__((packed))
#define SECTION(name) __attribute__((section(name)))

#endif
