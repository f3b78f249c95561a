#include "host/tools/profile/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/util/util.h"

static bool make_folders(char *path)
{
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777); /* if this matters, the last one fails too */
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool host_folder_open(struct host_folder *folder, const char *path, char error[SIM_ERROR_BYTES])
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    *folder = (struct host_folder){host_format("%.*s", (int)length, path), -1};
    if (make_folders(folder->path))
        folder->fd = open(folder->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return (folder->fd >= 0 && access(folder->path, W_OK | X_OK) == 0) ||
           sim_error(error, "cannot write a profile in %.150s: %s", folder->path, strerror(errno));
}

void host_folder_close(struct host_folder *folder)
{
    host_close(&folder->fd);
    free(folder->path);
}

static bool has_mark(const struct host_folder *folder, const struct host_format *format)
{
    const int fd = openat(folder->fd, format->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return strncmp(host_read_start(fd).text, format->mark, strlen(format->mark)) == 0;
}

bool host_folder_admits(const struct host_folder *folder, const struct host_format *format,
                        char error[SIM_ERROR_BYTES])
{
    struct stat status;
    return fstatat(folder->fd, format->name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
           (S_ISREG(status.st_mode) && has_mark(folder, format)) ||
           sim_error(error, "%.150s/%s is not from a profile: move it, or name another folder",
                     folder->path, format->name);
}

/* Closes `fd`. False with errno. */
static bool fill(int fd, const struct host_format *format, struct host_totals *totals)
{
    FILE *out = host_check_memory(fdopen(fd, "w"));
    fputs(format->mark, out);
    const bool written = format->write(out, totals) && !ferror(out);
    return fclose(out) == 0 && written;
}

bool host_folder_write(const struct host_folder *folder, const struct host_format *format,
                       struct host_totals *totals, char error[SIM_ERROR_BYTES])
{
    if (!host_folder_admits(folder, format, error))
        return false;
    char *draft = host_format(".%s.%d", format->name, (int)getpid());
    const int fd = openat(folder->fd, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool done = fd >= 0 && fill(fd, format, totals) &&
                      renameat(folder->fd, draft, folder->fd, format->name) == 0;
    if (!done)
        sim_error(error, "cannot write %.150s/%s: %s", folder->path, format->name, strerror(errno));
    if (!done && fd >= 0)
        unlinkat(folder->fd, draft, 0);
    free(draft);
    return done;
}
