#include "host/tools/framebuffer/pictures.h"

#include <dirent.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "frame-"

bool host_pictures_open(struct host_pictures *pictures, const char *path,
                        char error[SIM_ERROR_BYTES])
{
    const char *suffix = strrchr(path, '.');
    *pictures = (struct host_pictures){path, !suffix || strcasecmp(suffix, ".png") != 0, 0};
    if (!pictures->is_folder)
        return true;
    DIR *folder = mkdir(path, 0777) == 0 || errno == EEXIST ? opendir(path) : NULL;
    if (!folder)
        return sim_error(error, "cannot keep frames in the folder %s: %s", path, strerror(errno));
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0) {
            const unsigned number = (unsigned)strtoul(entry->d_name + strlen(PREFIX), NULL, 10);
            pictures->number = number > pictures->number ? number : pictures->number;
        }
    closedir(folder);
    return true;
}

/* A file gets its name only when it is whole, so that a viewer may keep it open. */
bool host_pictures_save(struct host_pictures *pictures, const struct host_picture *picture,
                        char error[SIM_ERROR_BYTES])
{
    char *path = pictures->is_folder
                     ? host_format("%s/" PREFIX "%05u.png", pictures->path, ++pictures->number)
                     : host_format("%s", pictures->path);
    char *partial = host_format("%s.%d.part", path, (int)getpid());
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    const bool written = png_image_write_to_file(&image, partial, 0, picture->rgb, 0, NULL);
    const bool saved = written && rename(partial, path) == 0;
    if (!saved) {
        sim_error(error, "cannot save a frame as %s: %s", path,
                  written ? strerror(errno) : image.message);
        unlink(partial);
    }
    free(partial);
    free(path);
    return saved;
}
