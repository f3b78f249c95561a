#include "host/control/address.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/util/util.h"

enum {
    PATH_BYTES = sizeof(struct sockaddr_un){0}.sun_path,
    LOCK_TRIES = 200,
    LOCK_NAP_US = 1000,
};

static bool find_folder(char path[PATH_BYTES], char error[SIM_ERROR_BYTES])
{
    const char *chosen = getenv(HOST_SOCKETS_VARIABLE);
    const int length = chosen && *chosen
                           ? snprintf(path, PATH_BYTES, "%s", chosen)
                           : snprintf(path, PATH_BYTES, "/tmp/epimesh-%u", (unsigned)geteuid());
    if (length >= PATH_BYTES)
        return sim_error(error, HOST_SOCKETS_VARIABLE " is too long for a socket's address");
    struct stat folder;
    if ((mkdir(path, S_IRWXU) < 0 && errno != EEXIST) || lstat(path, &folder) < 0)
        return sim_error(error, "cannot make %s: %s", path, strerror(errno));
    if (!S_ISDIR(folder.st_mode) || folder.st_uid != geteuid() ||
        (folder.st_mode & (S_IRWXG | S_IRWXO)))
        return sim_error(error, "%s is not a folder that only you can enter; set %s to one", path,
                         HOST_SOCKETS_VARIABLE);
    return true;
}

bool host_address_of(const char *name, struct sockaddr_un *address, char error[SIM_ERROR_BYTES])
{
    char folder[PATH_BYTES];
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (*name == '\0' || *name == '.' || strchr(name, '/'))
        return sim_error(error, "'%s' cannot be the name of a job or a board", name);
    if (!find_folder(folder, error))
        return false;
    return snprintf(address->sun_path, PATH_BYTES, "%s/%s", folder, name) < PATH_BYTES ||
           sim_error(error, "%s/%s is too long for a socket's address", folder, name);
}

static int may_be_socket(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && (entry->d_type == DT_SOCK || entry->d_type == DT_UNKNOWN);
}

bool host_address_list(void (*visit)(const char *name, void *context), void *context,
                       char error[SIM_ERROR_BYTES])
{
    char folder[PATH_BYTES];
    struct dirent **entries = NULL;
    if (!find_folder(folder, error))
        return false;
    const int count = scandir(folder, &entries, may_be_socket, versionsort);
    if (count < 0)
        return sim_error(error, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        visit(entries[i]->d_name, context);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool refuses(const struct sockaddr_un *address, int type)
{
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const bool refused = fd >= 0 &&
                         connect(fd, (const struct sockaddr *)address, sizeof *address) < 0 &&
                         errno == ECONNREFUSED;
    host_close(&fd);
    return refused;
}

/* A live socket refuses a stream between bind and listen, but fails a datagram with EPROTOTYPE. */
static bool is_dead(const struct sockaddr_un *address)
{
    struct stat file;
    return lstat(address->sun_path, &file) == 0 && S_ISSOCK(file.st_mode) &&
           refuses(address, SOCK_DGRAM) && refuses(address, SOCK_STREAM);
}

/*
 * Without the folder's lock, two callers could find one socket dead, and the slower would remove
 * the live one that has been made in its place. A stopped holder must not hang every command.
 */
static int lock_folder(void)
{
    char folder[PATH_BYTES], error[SIM_ERROR_BYTES];
    int fd = find_folder(folder, error) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    for (int tries = 1; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         tries++) {
        if (tries == LOCK_TRIES)
            host_close(&fd);
        else
            usleep(LOCK_NAP_US);
    }
    return fd;
}

bool host_address_reclaim(const struct sockaddr_un *address)
{
    int lock = is_dead(address) ? lock_folder() : -1;
    if (lock >= 0 && is_dead(address))
        unlink(address->sun_path);
    host_close(&lock);
    return access(address->sun_path, F_OK) != 0;
}

static void sweep_one(const char *name, void *context)
{
    (void)context;
    struct sockaddr_un address;
    char error[SIM_ERROR_BYTES];
    if (host_address_of(name, &address, error))
        host_address_reclaim(&address);
}

void host_address_sweep(void)
{
    char error[SIM_ERROR_BYTES];
    host_address_list(sweep_one, NULL, error);
}

bool host_peer_is_owner(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
