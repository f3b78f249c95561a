/* A host that draws on /dev/fb0 itself, in the way that its argument names. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/expect.h"
#include "tests/named_cases.h"

enum {
    RED = 0xff0000,
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
    RED_565 = 0xf800,
    DESCRIPTORS = 64,
};

static int fb;
static struct fb_fix_screeninfo memory;
static struct fb_var_screeninfo mode;
static uint32_t *pixels;

/* The first pixels of the second row: by a mapping, writes, and streams left unflushed. */
NAMED_CASE(draw)
{
    pixels[mode.xres] = RED;
    const int second = open64("/dev/fb0", O_WRONLY | O_TRUNC);
    EXPECT_EQ(lseek(second, memory.line_length + 4, SEEK_SET), memory.line_length + 4);
    EXPECT_EQ(write(second, &(uint32_t){GREEN}, 4), 4);
    FILE *stream = fopen("/dev/fb0", "r+b");
    EXPECT_EQ(fseek(stream, memory.line_length + 8, SEEK_SET), 0);
    EXPECT_EQ(fwrite(&(uint32_t){BLUE}, 4, 1, stream), 1);
    EXPECT_EQ(pwrite(creat("/dev/fb0", 0), &(uint32_t){RED}, 4, memory.line_length + 12), 4);
    EXPECT(freopen("own", "w", stdout) == stdout && puts("text") >= 0);
    EXPECT(freopen("/dev/fb0", "wb", stdout) == stdout);
    EXPECT_EQ(fseek(stdout, memory.line_length + 16, SEEK_SET), 0);
    EXPECT_EQ(fwrite(&(uint32_t){GREEN}, 4, 1, stdout), 1);
    EXPECT_EQ(pwrite(fb, pixels, 4, memory.smem_len), -1);
}

NAMED_CASE(flip)
{
    mode.yres_virtual = 2 * mode.yres;
    EXPECT_EQ(ioctl(fb, FBIOPUT_VSCREENINFO, &mode), 0);
    EXPECT_EQ(ioctl(fb, FBIO_WAITFORVSYNC, &(uint32_t){0}), 0);
    const uint32_t colours[] = {RED, GREEN, BLUE};
    for (uint32_t frame = 0; frame < 3; frame++) {
        mode.yoffset = frame % 2 * mode.yres;
        pixels[(size_t)mode.yoffset * mode.xres] = colours[frame];
        EXPECT_EQ(ioctl(fb, FBIOPAN_DISPLAY, &mode), 0);
    }
    mode.yoffset = mode.yres + 1;
    EXPECT_EQ(ioctl(fb, FBIOPAN_DISPLAY, &mode), -1);
    EXPECT_EQ(errno, EINVAL);
}

NAMED_CASE(change_mode)
{
    struct fb_var_screeninfo wanted = {.xres = 8000, .yres = 4000, .bits_per_pixel = 16};
    EXPECT_EQ(ioctl(fb, FBIOPUT_VSCREENINFO, &wanted), -1);
    wanted = (struct fb_var_screeninfo){.xres = 8, .yres = 4, .bits_per_pixel = 16};
    EXPECT_EQ(ioctl(fb, FBIOPUT_VSCREENINFO, &wanted), 0);
    EXPECT_EQ(wanted.red.offset, 11);
    ((uint16_t *)pixels)[8] = RED_565;
}

/* Its own files take the numbers of e-hal's descriptors. */
NAMED_CASE(close_everything)
{
    for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS; fd++)
        close(fd);
    for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS; fd++)
        EXPECT_EQ(open("own", O_RDWR | O_CREAT, 0600), fd);
    EXPECT_EQ(open("/dev/fb0", O_RDWR), -1);
    EXPECT_EQ(ioctl(fb, FBIOGET_VSCREENINFO, &mode), -1);
}

NAMED_CASE(die)
{
    pixels[0] = GREEN;
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2 && find_case(argv[1]));
    fb = open("/dev/fb0", O_RDWR);
    if (fb < 0)
        return 3;
    EXPECT_EQ(ioctl(fb, FBIOGET_FSCREENINFO, &memory), 0);
    EXPECT_EQ(strcmp(memory.id, "Epimesh"), 0);
    EXPECT_EQ(ioctl(fb, FBIOGET_VSCREENINFO, &mode), 0);
    EXPECT_EQ(ioctl(STDOUT_FILENO, FBIOGET_VSCREENINFO, &mode), -1);
    pixels = mmap(NULL, memory.smem_len, PROT_READ | PROT_WRITE, MAP_SHARED, fb, 0);
    EXPECT(pixels != MAP_FAILED);
    find_case(argv[1])->run();
    return 0;
}
