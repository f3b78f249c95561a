/* The addresses of a core's registers, for e_read and e_write. Include e-hal.h. */
#ifndef E_HAL_REGS_H
#define E_HAL_REGS_H

#define EPIMESH_HOST_NAMES
#include "e_shared.h"

typedef enum {
    E_REG_LINKCFG = 0xf0300,
    E_REG_LINKTXCFG = 0xf0304,
    E_REG_LINKRXCFG = 0xf0308,
    E_REG_GPIOCFG = 0xf030c,
    E_REG_FLAGCFG = 0xf0318,
    E_REG_SYNC = 0xf031c,
    E_REG_HALT = 0xf0320,
    E_REG_RESET = 0xf0324,
    E_REG_LINKDEBUG = 0xf0328,
    /* As older SDKs named them. */
    E_CHIP_REG_BASE = 0xf0000,
    E_REG_IO_LINK_MODE_CFG = E_REG_LINKCFG,
    E_REG_IO_LINK_TX_CFG = E_REG_LINKTXCFG,
    E_REG_IO_LINK_RX_CFG = E_REG_LINKRXCFG,
    E_REG_IO_GPIO_CFG = E_REG_GPIOCFG,
    E_REG_IO_FLAG_CFG = E_REG_FLAGCFG,
    E_REG_IO_SYNC_CFG = E_REG_SYNC,
    E_REG_IO_HALT_CFG = E_REG_HALT,
    E_REG_IO_RESET = E_REG_RESET,
    E_REG_IO_LINK_DEBUG = E_REG_LINKDEBUG
} e_chip_regs_t;

#endif
