/* Frames as PNG files: one file that holds the latest, or a folder of numbered ones. */
#ifndef HOST_TOOLS_FRAMEBUFFER_PICTURES_H
#define HOST_TOOLS_FRAMEBUFFER_PICTURES_H

#include "host/util/util.h"

struct host_pictures {
    const char *path;
    bool is_folder;
    unsigned number; /* of the last frame in the folder */
};

/* A red, a green and a blue byte for each pixel, row by row. */
struct host_picture {
    uint32_t width, height;
    uint8_t *rgb;
};

/* A path that ends in .png is a file. A folder is made, and the frames that it has are kept. */
bool host_pictures_open(struct host_pictures *pictures, const char *path,
                        char error[SIM_ERROR_BYTES]);
bool host_pictures_save(struct host_pictures *pictures, const struct host_picture *picture,
                        char error[SIM_ERROR_BYTES]);

#endif
