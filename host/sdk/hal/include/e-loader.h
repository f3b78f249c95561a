/* The eSDK's loader, for programs built with e-gcc or oshcc --chip. */
#ifndef E_LOADER_H
#define E_LOADER_H

#include "e-hal.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stops the cores, zeroes their SRAM and loads the program. A file that is refused changes nothing.
 */
int e_load(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col, e_bool_t start);
int e_load_group(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col,
                 unsigned rows, unsigned cols, e_bool_t start);

#ifdef __cplusplus
}
#endif

#endif
