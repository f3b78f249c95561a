/* The folder that a profile goes in. Nothing there is replaced but an earlier profile's files. */
#ifndef HOST_TOOLS_PROFILE_FOLDER_H
#define HOST_TOOLS_PROFILE_FOLDER_H

#include "host/tools/profile/formats.h"

struct host_folder {
    char *path;
    int fd;
};

/* Makes it, and its parents, if need be. Close it whether or not this fails. */
bool host_folder_open(struct host_folder *folder, const char *path, char error[SIM_ERROR_BYTES]);
void host_folder_close(struct host_folder *folder);

/* Whether the format's name is free, or a file of that format has it. */
bool host_folder_admits(const struct host_folder *folder, const struct host_format *format,
                        char error[SIM_ERROR_BYTES]);

/* The file appears whole, or not at all. */
bool host_folder_write(const struct host_folder *folder, const struct host_format *format,
                       struct host_totals *totals, char error[SIM_ERROR_BYTES]);

#endif
