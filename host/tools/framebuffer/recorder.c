#include "host/tools/framebuffer/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/tools/framebuffer/pictures.h"

enum {
    SAMPLE_MS = 100,
    RGB = 3,
};

struct recorder {
    struct host_pictures pictures;
    const uint8_t *memory;
    size_t bytes;
    struct host_screen screen;
    struct host_picture saved; /* its `rgb` is null before the first */
    bool is_told;              /* the program says when a frame is ready, so none is sampled */
};

static bool map_memory(struct recorder *recorder, const char *path, char error[SIM_ERROR_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat file = {0};
    recorder->memory = fd >= 0 && fstat(fd, &file) == 0
                           ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, fd, 0)
                           : MAP_FAILED;
    recorder->bytes = (size_t)file.st_size;
    if (recorder->memory == MAP_FAILED)
        sim_error(error, "cannot map the framebuffer, %s: %s", path, strerror(errno));
    host_close(&fd);
    return recorder->memory != MAP_FAILED;
}

static bool is_within(const struct host_screen *screen, size_t bytes)
{
    const uint64_t row_bytes = (uint64_t)screen->width * screen->pixel_bytes;
    return screen->pixel_bytes >= 2 && screen->width > 0 && screen->height > 0 &&
           row_bytes <= screen->line_bytes &&
           screen->offset + (uint64_t)(screen->height - 1) * screen->line_bytes + row_bytes <=
               bytes;
}

static uint8_t widen(unsigned value, unsigned bits)
{
    const unsigned most = (1U << bits) - 1;
    return (uint8_t)((value & most) * UINT8_MAX / most);
}

static struct host_picture take_picture(const struct recorder *recorder)
{
    const struct host_screen *screen = &recorder->screen;
    uint8_t *rgb = host_allocate((size_t)screen->width * screen->height, RGB);
    const struct host_picture picture = {screen->width, screen->height, rgb};
    for (size_t y = 0; y < screen->height; y++) {
        const uint8_t *pixel = recorder->memory + screen->offset + y * screen->line_bytes;
        for (size_t x = 0; x < screen->width; x++, pixel += screen->pixel_bytes, rgb += RGB) {
            const unsigned low = pixel[0] | (unsigned)pixel[1] << 8;
            const bool packed = screen->pixel_bytes == 2;
            rgb[0] = packed ? widen(low >> 11, 5) : pixel[2];
            rgb[1] = packed ? widen(low >> 5, 6) : pixel[1];
            rgb[2] = packed ? widen(low, 5) : pixel[0];
        }
    }
    return picture;
}

/* A black screen is no news: programs clear it as they start and as they end. */
static bool is_news(const struct host_picture *picture, const struct host_picture *saved)
{
    const size_t bytes = (size_t)picture->width * picture->height * RGB;
    if (picture->rgb[0] == 0 && memcmp(picture->rgb, picture->rgb + 1, bytes - 1) == 0)
        return false;
    return !saved->rgb || picture->width != saved->width || picture->height != saved->height ||
           memcmp(picture->rgb, saved->rgb, bytes) != 0;
}

static bool save_frame(struct recorder *recorder, bool whatever_it_shows,
                       char error[SIM_ERROR_BYTES])
{
    if (!is_within(&recorder->screen, recorder->bytes))
        return true;
    const struct host_picture picture = take_picture(recorder);
    if (!whatever_it_shows && !is_news(&picture, &recorder->saved)) {
        free(picture.rgb);
        return true;
    }
    free(recorder->saved.rgb);
    recorder->saved = picture;
    return host_pictures_save(&recorder->pictures, &picture, error);
}

static bool serve(struct recorder *recorder, int socket, char error[SIM_ERROR_BYTES])
{
    for (;;) {
        struct pollfd host = {.fd = socket, .events = POLLIN};
        if (poll(&host, 1, recorder->is_told ? -1 : SAMPLE_MS) <= 0) {
            if (!save_frame(recorder, false, error))
                return false;
            continue;
        }
        struct host_frame_request request;
        if (recv(socket, &request, sizeof request, 0) != sizeof request ||
            request.event == HOST_FRAME_LAST)
            return save_frame(recorder, !recorder->saved.rgb, error);
        recorder->screen = request.screen;
        recorder->is_told = recorder->is_told || request.event == HOST_FRAME_COMPLETE;
        if (request.event == HOST_FRAME_COMPLETE && !save_frame(recorder, false, error))
            return false;
        send(socket, "", 1, MSG_NOSIGNAL);
    }
}

bool host_record_frames(int socket, const char *memory_path, const char *where,
                        char error[SIM_ERROR_BYTES])
{
    struct recorder recorder = {0};
    if (!host_pictures_open(&recorder.pictures, where, error) ||
        !map_memory(&recorder, memory_path, error))
        return false;
    const bool served = serve(&recorder, socket, error);
    munmap((void *)recorder.memory, recorder.bytes);
    free(recorder.saved.rgb);
    return served;
}
