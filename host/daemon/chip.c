/* A program built with --chip gets the exact map of its chip. */
#include "sim/segment/chip.h"
#include "host/daemon/hooks.h"
#include "host/daemon/request.h"
#include "host/util/util.h"

/* The program may be an argument of a wrapper such as env or valgrind. */
static enum sim_chip chip_of(const struct host_request *request)
{
    char ignored[SIM_ERROR_BYTES];
    enum sim_chip chip = sim_chip_of_program(request->path, ignored);
    for (char **argument = request->argv + 1; !chip && *argument; argument++)
        chip = sim_chip_of_program(*argument, ignored);
    return chip;
}

static bool plan(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    enum sim_chip chip = chip_of(request);
    if (chip == SIM_CHIP_NONE)
        return true;
    const uint32_t small = sim_chip_side(SIM_CHIP_E16);
    if (chip == SIM_CHIP_ANY &&
        (request->pes > small * small || request->rows > small || request->cols > small))
        chip = SIM_CHIP_E64;
    const uint32_t side = sim_chip_side(chip);
    if (request->rows > side || request->cols > side)
        return host_fail(error, "--mesh %ux%u does not fit on the %s, which is %ux%u",
                         request->rows, request->cols, sim_chip_name(chip), side, side);
    if (request->pes > side * side)
        return host_fail(error, "%u PEs do not fit on the %s, which has %u cores", request->pes,
                         sim_chip_name(chip), side * side);
    if (request->rows == 0) {
        request->rows = side;
        request->cols = request->pes && request->pes < side ? request->pes : side;
    }
    request->plan = sim_chip_plan(chip);
    return true;
}

const struct host_tool host_chip_tool = {.plan = plan};
