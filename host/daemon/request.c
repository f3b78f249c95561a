#include "host/daemon/request.h"

#include "host/daemon/hooks.h"
#include "host/util/util.h"
#include "sim/segment/grid.h"
#include "sim/segment/settings.h"

enum {
    DEFAULT_PES = 16
};

static bool settle_shape(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const uint32_t cores = request->rows * request->cols;
    uint32_t pes = request->pes;
    if (pes == 0)
        pes = cores ? cores : DEFAULT_PES;
    if (cores && pes > cores)
        return host_fail(error, "%u PEs do not fit on a %ux%u mesh, which has %u cores", pes,
                         request->rows, request->cols, cores);
    if (request->input_pe >= pes)
        return host_fail(error, "--stdin %u: the PEs are 0 to %u", request->input_pe, pes - 1);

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
    return sim_setting_heap_bytes(&request->plan.heap_bytes, error) &&
           host_hooks_plan(request, error) && settle_shape(request, error) &&
           host_hooks_planned(request, error);
}
