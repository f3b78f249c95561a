/* What the host tells each core, in that core's SRAM. */
#include <stdint.h>

#define SCREEN_ADDRESS 0x6000

struct screen {
    uint32_t address; /* physical, which is how the cores reach it */
    uint32_t width, height, line_bytes;
    uint32_t done, padding;
};
