/* Draws one tile of a Julia set, in a tint of its own, straight into the framebuffer. */
#include <e-lib.h>

#include "screen.h"

enum {
    STEPS = 96,
    WIDEST_TILE = 512
};

/* How long the point takes to escape, from 0 to 255. */
static uint32_t brightness(float x, float y)
{
    uint32_t step = 0;
    for (; step < STEPS && x * x + y * y < 4; step++) {
        const float next_x = x * x - y * y - 0.8F;
        y = 2 * x * y + 0.156F;
        x = next_x;
    }
    return step * 255 / STEPS;
}

int main(void)
{
    static uint32_t line[WIDEST_TILE] ALIGN(8);
    volatile struct screen *screen = (void *)SCREEN_ADDRESS;
    const uint32_t row = e_group_config.core_row, col = e_group_config.core_col;
    const uint32_t width = screen->width / e_group_config.group_cols;
    const uint32_t height = screen->height / e_group_config.group_rows;
    const float scale = 3.2F / (float)screen->width;
    for (uint32_t y = row * height; y < (row + 1) * height && width <= WIDEST_TILE; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t light =
                brightness(((float)(col * width + x) - (float)screen->width / 2) * scale,
                           ((float)y - (float)screen->height / 2) * scale);
            line[x] = (light | col * 24) << 16 | light << 8 | (light | (32 + row * 32));
        }
        const uintptr_t to = screen->address + y * screen->line_bytes + col * width * sizeof *line;
        e_dma_copy((void *)to, line, width * sizeof *line);
    }
    screen->done = 1;
    return 0;
}
