/* A core's registers. Those that mean nothing to native code are refused when they are used. */
#ifndef EPIMESH_E_REGS_H
#define EPIMESH_E_REGS_H

#include "e_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    E_CHIP_REG_BASE = 0xf0000,
    E_REG_IO_LINK_MODE_CFG = 0xf0300,
    E_REG_IO_LINK_TX_CFG = 0xf0304,
    E_REG_IO_LINK_RX_CFG = 0xf0308,
    E_REG_IO_GPIO_CFG = 0xf030c,
    E_REG_IO_FLAG_CFG = 0xf0318,
    E_REG_IO_SYNC_CFG = 0xf031c,
    E_REG_IO_HALT_CFG = 0xf0320,
    E_REG_IO_RESET = 0xf0324,
    E_REG_IO_LINK_DEBUG = 0xf0328
} e_chip_reg_id_t;

unsigned e_reg_read(e_core_reg_id_t reg_id);
void e_reg_write(e_core_reg_id_t reg_id, unsigned val);

#ifdef __cplusplus
}
#endif

#endif
