#include "host/daemon/request.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/util/util.h"
#include "sim/segment/chip.h"
#include "sim/segment/settings.h"

enum {
    DEFAULT_PES = 16
};

const char *host_request_getenv(const struct host_request *request, const char *name)
{
    return host_value_in(request->environment ? request->environment : environ, name);
}

char *host_request_path(const struct host_request *request, const char *path)
{
    if (*path == '/')
        return host_format("%s", path);
    char *own = getcwd(NULL, 0);
    const char *directory = request->directory ? request->directory : own ? own : ".";
    char *absolute = host_format("%s%s%s", directory, *path ? "/" : "", path);
    free(own);
    return absolute;
}

struct host_app host_request_app(const struct host_request *request, uint32_t pe)
{
    if (request->app_count <= 1)
        return (struct host_app){.argv = request->argv,
                                 .path = request->path,
                                 .environment = request->environment,
                                 .directory = request->working_directory};
    const struct host_app *app = request->apps;
    for (; pe >= app->pes; app++)
        pe -= app->pes;
    return *app;
}

/* The program may be an argument of a wrapper such as env, which looks from its own directory. */
static enum sim_chip chip_of(const struct host_request *request, struct host_app app)
{
    const struct host_request from = {.directory = app.directory ?: request->directory};
    char ignored[SIM_ERROR_BYTES];
    enum sim_chip chip = sim_chip_of_program(app.path, ignored);
    for (char *const *argument = app.argv + 1; !chip && *argument; argument++) {
        char *path = host_request_path(&from, *argument);
        chip = sim_chip_of_program(path, ignored);
        free(path);
    }
    return chip;
}

/* A program built with --chip gets the exact map of its chip. */
static bool choose_chip(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    enum sim_chip chip = chip_of(request, host_request_app(request, 0));
    for (size_t i = 1; i < request->app_count; i++)
        if (chip_of(request, request->apps[i]) != chip)
            return sim_error(
                error,
                "%.80s and %.80s cannot be one job: build both with the same --chip, or with none",
                request->argv[0], request->apps[i].argv[0]);
    if (chip == SIM_CHIP_NONE)
        return true;
    const uint32_t small = sim_chip_side(SIM_CHIP_E16);
    if (chip == SIM_CHIP_ANY &&
        (request->pes > small * small || request->rows > small || request->cols > small))
        chip = SIM_CHIP_E64;
    const uint32_t side = sim_chip_side(chip);
    if (request->rows > side || request->cols > side)
        return sim_error(error, "--mesh %ux%u does not fit on the %s, which is %ux%u",
                         request->rows, request->cols, sim_chip_name(chip), side, side);
    if (request->pes > side * side)
        return sim_error(error, "%u PEs do not fit on the %s, which has %u cores", request->pes,
                         sim_chip_name(chip), side * side);
    if (request->rows == 0) {
        request->rows = side;
        request->cols = request->pes && request->pes < side ? request->pes : side;
    }
    request->plan = sim_chip_plan(chip);
    return true;
}

static bool settle_shape(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const uint32_t cores = request->rows * request->cols;
    uint32_t pes = request->pes;
    if (pes == 0)
        pes = cores ? cores : DEFAULT_PES;
    if (cores && pes > cores)
        return sim_error(error, "%u PEs do not fit on a %ux%u mesh, which has %u cores", pes,
                         request->rows, request->cols, cores);
    if (request->input_pe >= pes && request->input_pe != HOST_NO_INPUT)
        return sim_error(error, "--stdin %u: the PEs are 0 to %u", request->input_pe, pes - 1);

    const uint32_t cols = cores ? request->cols : sim_grid_for(pes).cols;
    const uint32_t rows = (pes + cols - 1) / cols;
    request->workgroup = (struct sim_workgroup){.rows = rows, .cols = cols, .pes = pes};
    if (request->plan.map == SIM_MAP_WIDE) { /* a chip keeps its shape */
        request->plan.rows = cores ? request->rows : rows;
        request->plan.cols = cols;
    }
    return true;
}

bool host_request_plan(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    request->plan = (struct sim_plan){.map = SIM_MAP_WIDE};
    return choose_chip(request, error) && settle_shape(request, error) &&
           sim_setting_heap_bytes(request->plan.rows, request->plan.cols, &request->plan.heap_bytes,
                                  error) &&
           host_hooks_planned(request, error);
}
