#include "host/sdk/hal/framebuffer.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/control/framebuffer_protocol.h"

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
    PIXEL_BYTES = 4,
    PAGES = 2, /* room for a program that draws in one while the other is shown */
    REFRESH_US = 16667,
    PATH_BYTES = 64,
};

static pthread_once_t made = PTHREAD_ONCE_INIT, shown = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of `mode` and the recorder's socket */
static int memory = -1, recorder = -1;
static struct stat memory_file, recorder_file;
static char problem[SIM_ERROR_BYTES]; /* why there is no memory */
static uint32_t memory_bytes;
static struct fb_var_screeninfo mode;
static pid_t recorder_owner;

static void set_pixel_format(struct fb_var_screeninfo *info)
{
    const bool packed = info->bits_per_pixel == 16;
    info->red = (struct fb_bitfield){.offset = packed ? 11 : 16, .length = packed ? 5 : 8};
    info->green = (struct fb_bitfield){.offset = packed ? 5 : 8, .length = packed ? 6 : 8};
    info->blue = (struct fb_bitfield){.length = packed ? 5 : 8};
    info->transp = (struct fb_bitfield){0};
}

static bool read_size(uint32_t *width, uint32_t *height)
{
    const char *text = getenv(HOST_SCREEN_SIZE_VARIABLE);
    if (!text || !*text)
        return true;
    char compact[PATH_BYTES] = "";
    for (size_t length = 0; *text && length + 1 < sizeof compact; text++)
        if (!isspace((unsigned char)*text))
            compact[length++] = *text;
    const uint32_t most = SIM_FRAMEBUFFER_BYTES / (PIXEL_BYTES * PAGES);
    return (host_parse_pair(compact, "xX", most, width, height) && *width > 0 && *height > 0 &&
            *width <= most / *height) ||
           sim_error(problem,
                     HOST_SCREEN_SIZE_VARIABLE "=%s: expected WIDTHxHEIGHT, such as 640x480, with "
                                               "at most %u pixels",
                     compact, most);
}

static void make_memory(void)
{
    uint32_t width = DEFAULT_WIDTH, height = DEFAULT_HEIGHT;
    if (!read_size(&width, &height))
        return;
    mode = (struct fb_var_screeninfo){.xres = width,
                                      .yres = height,
                                      .xres_virtual = width,
                                      .yres_virtual = height,
                                      .bits_per_pixel = PIXEL_BYTES * 8};
    set_pixel_format(&mode);
    memory_bytes = (uint32_t)ee_rndu_page(width * height * PIXEL_BYTES * PAGES);
    memory = sim_descriptor_lift(memfd_create("epimesh-fb0", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (memory < 0 || ftruncate(memory, (off_t)memory_bytes) != 0 ||
        fcntl(memory, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) != 0 ||
        fstat(memory, &memory_file) != 0) {
        sim_error(problem, "cannot make its memory: %s", strerror(errno));
        host_close(&memory);
    }
}

static bool find_memory(char path[PATH_BYTES])
{
    pthread_once(&made, make_memory);
    hal_forget_if_closed(&memory, &memory_file);
    snprintf(path, PATH_BYTES, "/proc/%d/fd/%d", (int)getpid(), memory);
    return memory >= 0;
}

void hal_draft_add_framebuffer(struct host_draft *request)
{
    char path[PATH_BYTES];
    if (!find_memory(path))
        return;
    char *setting = host_format(SIM_FRAMEBUFFER_VARIABLE "=%s", path);
    host_draft_add(request, setting);
    free(setting);
}

static uint32_t line_bytes(void)
{
    return mode.xres_virtual * (mode.bits_per_pixel / 8);
}

/* Call with the lock held. A recorder that has failed has said why, and closed its socket. */
static void tell_recorder(enum host_frame_event event)
{
    const uint32_t pixel_bytes = mode.bits_per_pixel / 8;
    const struct host_frame_request request = {
        event,
        {mode.xres, mode.yres, pixel_bytes,
         mode.yoffset * line_bytes() + mode.xoffset * pixel_bytes, line_bytes()}};
    char done = 0;
    hal_forget_if_closed(&recorder, &recorder_file);
    if (recorder >= 0 &&
        (TEMP_FAILURE_RETRY(send(recorder, &request, sizeof request, MSG_NOSIGNAL)) < 0 ||
         TEMP_FAILURE_RETRY(recv(recorder, &done, 1, 0)) != 1))
        host_close(&recorder);
}

static void start_recorder(void)
{
    const char *where = getenv(HOST_FRAMES_VARIABLE);
    if (!where || !*where) {
        host_complain("/dev/fb0 is a virtual screen: to see it, set " HOST_FRAMES_VARIABLE
                      " to FILE.png, or to a folder for every frame");
        return;
    }
    char path[PATH_BYTES], error[SIM_ERROR_BYTES];
    find_memory(path);
    char *option = host_format(HOST_FRAMES_OPTION "%s", where);
    pthread_mutex_lock(&lock);
    recorder = hal_start_daemon(SOCK_SEQPACKET, option, path, error);
    recorder_owner = getpid();
    if (recorder < 0)
        host_complain("%s", error);
    else
        fstat(recorder, &recorder_file);
    tell_recorder(HOST_FRAME_MODE);
    pthread_mutex_unlock(&lock);
    free(option);
}

/* After the program's own exit handlers, so that the file is whole when the program has ended. */
__attribute__((destructor(102))) static void save_last_frame(void)
{
    if (recorder < 0 || recorder_owner != getpid() || pthread_mutex_trylock(&lock) != 0)
        return;
    fflush(NULL);
    tell_recorder(HOST_FRAME_LAST);
    pthread_mutex_unlock(&lock);
}

int hal_framebuffer_open(int flags)
{
    char path[PATH_BYTES];
    if (!find_memory(path)) {
        host_complain("/dev/fb0: %s",
                      *problem ? problem : "the program has closed e-hal's descriptors");
        errno = ENODEV;
        return -1;
    }
    host_fill_standard_descriptors();
    pthread_once(&shown, start_recorder);
    return open(path, flags & (O_ACCMODE | O_CLOEXEC));
}

bool hal_is_framebuffer(int fd)
{
    hal_forget_if_closed(&fd, &memory_file);
    return fd >= 0;
}

static void describe_memory(struct fb_fix_screeninfo *info)
{
    *info = (struct fb_fix_screeninfo){.id = "Epimesh",
                                       .smem_start = SIM_FRAMEBUFFER_ADDRESS,
                                       .smem_len = memory_bytes,
                                       .type = FB_TYPE_PACKED_PIXELS,
                                       .visual = FB_VISUAL_TRUECOLOR,
                                       .xpanstep = 1,
                                       .ypanstep = 1,
                                       .line_length = line_bytes()};
}

static bool is_in_view(const struct fb_var_screeninfo *info, uint32_t x, uint32_t y)
{
    return x <= info->xres_virtual - info->xres && y <= info->yres_virtual - info->yres;
}

static bool set_mode(struct fb_var_screeninfo *wanted)
{
    struct fb_var_screeninfo next = *wanted;
    const uint32_t bits = next.bits_per_pixel;
    next.xres_virtual = next.xres_virtual > next.xres ? next.xres_virtual : next.xres;
    next.yres_virtual = next.yres_virtual > next.yres ? next.yres_virtual : next.yres;
    if ((bits != 16 && bits != 24 && bits != 32) || next.xres == 0 || next.yres == 0 ||
        (uint64_t)next.xres_virtual * next.yres_virtual > memory_bytes / (bits / 8) ||
        !is_in_view(&next, next.xoffset, next.yoffset)) {
        host_complain("/dev/fb0 cannot show %ux%u pixels of %u bits: it takes 16, 24 or 32 bits, "
                      "and has %u bytes (see " HOST_SCREEN_SIZE_VARIABLE ")",
                      next.xres_virtual, next.yres_virtual, bits, memory_bytes);
        return false;
    }
    set_pixel_format(&next);
    *wanted = next;
    if ((next.activate & FB_ACTIVATE_MASK) != FB_ACTIVATE_TEST) {
        mode = next;
        tell_recorder(HOST_FRAME_MODE);
    }
    return true;
}

static bool pan(const struct fb_var_screeninfo *wanted)
{
    if (!is_in_view(&mode, wanted->xoffset, wanted->yoffset))
        return false;
    mode.xoffset = wanted->xoffset;
    mode.yoffset = wanted->yoffset;
    tell_recorder(HOST_FRAME_COMPLETE);
    return true;
}

/* Returns an error number. */
static int control(unsigned long request, void *argument)
{
    if (request == FBIO_WAITFORVSYNC)
        tell_recorder(HOST_FRAME_COMPLETE);
    if (request == FBIO_WAITFORVSYNC || request == FBIOBLANK)
        return 0;
    if (!argument)
        return EFAULT;
    switch (request) {
    case FBIOGET_FSCREENINFO:
        describe_memory(argument);
        return 0;
    case FBIOGET_VSCREENINFO:
        *(struct fb_var_screeninfo *)argument = mode;
        return 0;
    case FBIOPUT_VSCREENINFO:
        return set_mode(argument) ? 0 : EINVAL;
    case FBIOPAN_DISPLAY:
        return pan(argument) ? 0 : EINVAL;
    default:
        return ENOTTY;
    }
}

int hal_framebuffer_control(unsigned long request, void *argument)
{
    pthread_mutex_lock(&lock);
    const int failure = control(request, argument);
    pthread_mutex_unlock(&lock);
    if (request == FBIO_WAITFORVSYNC)
        usleep(REFRESH_US);
    if (failure)
        errno = failure;
    return failure ? -1 : 0;
}
