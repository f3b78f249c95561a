/* What start-up keeps in a core's SRAM. The linker scripts leave the room. */
#ifndef PORT_EPIPHANY_LAYOUT_H
#define PORT_EPIPHANY_LAYOUT_H

enum {
    CHIP_IDS_ADDRESS = 0x68,
    CHIP_IDS_BYTES = 128,
    CHIP_GUARD_BYTES = 64, /* below the stack */
};

#endif
