/* The request's list of programs, as oshrun builds it. */
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/cmd/oshrun/oshrun.h"
#include "host/daemon/program.h"
#include "host/util/util.h"
#include "sim/segment/launch.h"
#include "sim/util/size.h"

void host_apps_add(struct host_request *request)
{
    HOST_APPEND(request->apps, request->app_count) = (struct host_app){0};
    request->pes = 0;
    request->working_directory = NULL;
}

/* Where a list sets the variable that `setting` does, or else its end. */
static size_t find_variable(char *const *list, const char *setting)
{
    size_t at = 0;
    while (list && list[at] && !host_same_name(setting, list[at]))
        at++;
    return at;
}

void host_app_set(struct host_app *app, const char *setting)
{
    if (!strchr(setting, '='))
        return;
    const size_t at = find_variable(app->environment, setting);
    if (at == host_count_words(app->environment)) {
        app->environment =
            host_check_memory(reallocarray(app->environment, at + 2, sizeof(char *)));
        app->environment[at] = app->environment[at + 1] = NULL;
    }
    free(app->environment[at]);
    app->environment[at] = host_format("%s", setting);
}

void host_apps_complete(struct host_request *request, char **words, size_t count)
{
    struct host_app *app = &request->apps[request->app_count - 1];
    app->argv = memcpy(host_allocate(count + 1, sizeof *words), words, count * sizeof *words);
    app->pes = request->pes;
    app->directory =
        request->working_directory ? host_format("%s", request->working_directory) : NULL;
    if (app->directory) {
        char *setting = host_format("PWD=%s", app->directory);
        host_app_set(app, setting);
        free(setting);
    }
    free(request->working_directory);
    request->working_directory = NULL;
}

/* A relative name is sought from the program's own directory too: first, if it has a slash. */
static int find(const struct host_request *request, struct host_app *app,
                char error[SIM_ERROR_BYTES])
{
    const char *name = app->argv[0];
    const int status = host_find_program(name, &app->path, error);
    if (!app->directory || *name == '/')
        return status;
    char *path = host_format("%s/%s", app->directory, name);
    if ((status == 0 && !strchr(name, '/')) || access(path, X_OK) != 0) {
        free(path);
        path = app->path ? host_request_path(request, app->path) : NULL;
    }
    free(app->path);
    app->path = path;
    return path ? 0 : status;
}

int host_apps_settle(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    uint64_t pes = 0;
    for (size_t i = 0; i < request->app_count; i++) {
        struct host_app *app = &request->apps[i];
        const int status = find(request, app, error);
        if (status)
            return status;
        if (app->pes == 0 && request->app_count > 1)
            app->pes = 1;
        pes += app->pes;
    }
    if (pes > SIM_MAX_PES) {
        sim_error(error, "the programs have %llu PEs in all, and the most is %d",
                  (unsigned long long)pes, SIM_MAX_PES);
        return SIM_EXIT_FAILURE;
    }
    const struct host_app *first = request->apps;
    request->pes = (uint32_t)pes;
    request->argv = first->argv;
    request->path = first->path;
    request->working_directory = first->directory ? host_format("%s", first->directory) : NULL;
    return 0;
}

/* 0 for a script. */
static size_t writable_bytes(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_READ, NULL);
    size_t bytes = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_W)
            bytes += (size_t)segment.p_memsz;
    elf_end(elf);
    host_close(&fd);
    return bytes;
}

/* Whichever PE comes first lays out the windows for all. */
static void announce_globals(const struct host_request *request)
{
    size_t most = 0;
    for (size_t i = 0; i < request->app_count; i++)
        most = size_max(most, writable_bytes(request->apps[i].path));
    char *setting = host_format(SIM_GLOBALS_VARIABLE "=%zu", most);
    host_export(setting);
    free(setting);
}

void host_apps_inherit(struct host_request *request)
{
    if (request->app_count > 1)
        announce_globals(request);
    /* A lone program's settings go into our own environment, which is sent to a standing board. */
    for (char **own = request->apps->environment; request->app_count == 1 && own && *own;)
        host_export(*own++);
    for (size_t i = 0; request->app_count > 1 && i < request->app_count; i++) {
        struct host_app *app = &request->apps[i];
        for (char **inherited = environ; app->environment && *inherited; inherited++)
            if (!app->environment[find_variable(app->environment, *inherited)])
                host_app_set(app, *inherited);
    }
}

void host_apps_free(struct host_request *request)
{
    for (size_t i = 0; i < request->app_count; i++) {
        struct host_app *app = &request->apps[i];
        host_free_words(app->environment);
        free(app->argv);
        free(app->path);
        free(app->directory);
    }
    free(request->apps);
}
