/* The eSDK's loader, for programs built with e-gcc or oshcc --chip. */
#ifndef E_LOADER_H
#define E_LOADER_H

#include "e-hal.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    L_D0,
    L_D1,
    L_D2,
    L_D3,
    L_D4 = 40
} e_loader_diag_t;

/* Stops the cores, zeroes their SRAM and loads the program. A file that is refused changes nothing.
 */
int e_load(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col, e_bool_t start);
int e_load_group(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col,
                 unsigned rows, unsigned cols, e_bool_t start);

/* Sets the host library's level too. Returns the loader's old one. */
e_loader_diag_t e_set_loader_verbosity(e_loader_diag_t verbose);

#ifdef __cplusplus
}
#endif

#endif
