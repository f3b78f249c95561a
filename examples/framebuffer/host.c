/* Finds the framebuffer, and has each core draw a tile of it. */
#include <e-hal.h>
#include <e-loader.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "screen.h"

int main(void)
{
    struct fb_fix_screeninfo memory;
    struct fb_var_screeninfo mode;
    const int fb = open("/dev/fb0", O_RDWR);
    if (fb < 0 || ioctl(fb, FBIOGET_FSCREENINFO, &memory) != 0 ||
        ioctl(fb, FBIOGET_VSCREENINFO, &mode) != 0) {
        perror("/dev/fb0");
        return 1;
    }
    close(fb);

    e_platform_t platform;
    e_epiphany_t chip;
    if (e_init(NULL) != E_OK || e_reset_system() != E_OK ||
        e_get_platform_info(&platform) != E_OK ||
        e_open(&chip, 0, 0, platform.rows, platform.cols) != E_OK ||
        e_load_group("core.elf", &chip, 0, 0, chip.rows, chip.cols, E_FALSE) != E_OK)
        return 1;
    struct screen screen = {.address = (uint32_t)memory.smem_start,
                            .width = mode.xres,
                            .height = mode.yres,
                            .line_bytes = memory.line_length};
    for (unsigned core = 0; core < chip.num_cores; core++)
        e_write(&chip, core / chip.cols, core % chip.cols, SCREEN_ADDRESS, &screen, sizeof screen);
    e_start_group(&chip);
    for (unsigned core = 0; core < chip.num_cores; core++)
        do
            e_read(&chip, core / chip.cols, core % chip.cols, SCREEN_ADDRESS, &screen,
                   sizeof screen);
        while (!screen.done);
    printf("%u cores drew %ux%u pixels\n", chip.num_cores, mode.xres, mode.yres);
    e_close(&chip);
    e_finalize();
    return 0;
}
