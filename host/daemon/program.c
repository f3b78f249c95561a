#include "host/daemon/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/util/util.h"

/* 0 if the file can be executed, else the errno that says why not. */
static int check_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file) < 0)
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return access(path, X_OK) < 0 ? errno : 0;
}

static int search_path(const char *name, char **path)
{
    const char *rest = getenv("PATH");
    int cause = ENOENT;
    for (rest = rest ? rest : "/usr/local/bin:/usr/bin:/bin";; rest++) {
        const int length = (int)strcspn(rest, ":");
        *path = length ? host_format("%.*s/%s", length, rest, name) : host_format("./%s", name);
        const int found = check_executable(*path);
        if (found == 0)
            return 0;
        if (found == EACCES && access(*path, F_OK) == 0)
            cause = found;
        free(*path);
        rest += length;
        if (*rest == '\0')
            break;
    }
    /* Other launchers run a program of the current directory by its bare name. */
    *path = host_format("./%s", name);
    const int found = *name ? check_executable(*path) : ENOENT;
    return found == ENOENT ? cause : found;
}

int host_find_program(const char *name, char **path, char error[SIM_ERROR_BYTES])
{
    int cause = 0;
    if (strchr(name, '/')) {
        *path = host_format("%s", name);
        cause = check_executable(name);
    } else {
        cause = search_path(name, path);
    }
    if (cause == 0)
        return 0;
    free(*path);
    *path = NULL;
    return host_explain_spawn(name, cause, error);
}

/* The file is there, so what is missing is the program that its first line names. */
static void explain_interpreter(const char *path, char error[SIM_ERROR_BYTES])
{
    const struct sim_string script = host_read_start(open(path, O_RDONLY | O_CLOEXEC));
    const char *name = script.text + 2 + strspn(script.text + 2, " \t");
    const int length = (int)strcspn(name, " \t\r\n");
    if (strncmp(script.text, "#!", 2) != 0)
        sim_error(error, "cannot execute %s: its interpreter is missing", path);
    else if (name[length] == '\r')
        sim_error(error,
                  "cannot execute %s: it has Windows line ends (CRLF), which spoil its #! line; "
                  "convert it with dos2unix",
                  path);
    else
        sim_error(error, "cannot execute %s: its interpreter is missing: %.*s", path, length, name);
}

int host_explain_spawn(const char *path, int cause, char error[SIM_ERROR_BYTES])
{
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
        if (access(path, F_OK) == 0) {
            explain_interpreter(path, error);
            return SIM_EXIT_CANNOT_EXECUTE;
        }
        sim_error(error, "program not found: %s", path);
        return SIM_EXIT_NOT_FOUND;
    case EAGAIN:
        sim_error(error, "cannot start another process: too many already (see ulimit -u)");
        return SIM_EXIT_FAILURE;
    case EMFILE:
    case ENFILE:
        sim_error(error, "cannot start another process: out of file descriptors (see ulimit -n)");
        return SIM_EXIT_FAILURE;
    case ENOMEM:
        sim_error(error, "cannot start another process: out of memory");
        return SIM_EXIT_FAILURE;
    default:
        sim_error(error, "cannot execute %s: %s", path, strerror(cause));
        return SIM_EXIT_CANNOT_EXECUTE;
    }
}
