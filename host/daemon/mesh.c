#include "host/daemon/mesh.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/util/util.h"

static void on_notice(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    struct host_mesh *mesh = handle->data;
    uint32_t slots[256];
    const ssize_t size = read(mesh->notify[0], slots, sizeof slots);
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *slots; i++) {
        struct host_core *core = slots[i] < mesh->slots ? &mesh->cores[slots[i]] : NULL;
        if (!core || !core->owner)
            continue;
        core->has_notified = true;
        core->events->notified(core);
    }
}

static void close_descriptors(struct host_mesh *mesh)
{
    for (int end = 0; end < 2; end++) {
        host_close(&mesh->notify[end]);
        for (size_t i = 0; i < mesh->lifeline_count; i++)
            host_close(&mesh->lifelines[i][end]);
    }
    free(mesh->lifelines);
    host_close(&mesh->null_fd);
    sim_segment_close(&mesh->segment);
}

static bool open_descriptors(struct host_mesh *mesh)
{
    const size_t lifelines = (mesh->slots - 1) / HOST_SLOTS_PER_LIFELINE + 1;
    mesh->lifelines = host_allocate(lifelines, sizeof *mesh->lifelines);
    for (; mesh->lifeline_count < lifelines; mesh->lifeline_count++)
        if (pipe2(mesh->lifelines[mesh->lifeline_count], O_CLOEXEC) < 0)
            return false;
    mesh->null_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return mesh->null_fd >= 0 && pipe2(mesh->notify, O_CLOEXEC | O_NONBLOCK) == 0;
}

bool host_mesh_open(struct host_mesh *mesh, uv_loop_t *loop, const struct sim_plan *plan,
                    char error[SIM_ERROR_BYTES])
{
    *mesh = (struct host_mesh){.loop = loop, .notify = {-1, -1}, .null_fd = -1};
    if (!sim_segment_create(&mesh->segment, plan, error))
        return false;
    const struct sim_header *header = mesh->segment.header;
    mesh->slots = ((header->rows - 1) << header->col_bits) + header->cols;
    if (!open_descriptors(mesh)) {
        sim_error(error, "cannot open the daemon's pipes: %s", strerror(errno));
        close_descriptors(mesh);
        return false;
    }
    mesh->cores = host_allocate(mesh->slots, sizeof *mesh->cores);
    for (uint32_t slot = 0; slot < mesh->slots; slot++)
        mesh->cores[slot] =
            (struct host_core){.mesh = mesh, .slot = slot, .shared = &mesh->segment.cores[slot]};

    host_reaper_open(&mesh->reaper, loop);
    uv_timer_init(loop, &mesh->sweeper);
    uv_poll_init(loop, &mesh->notices, mesh->notify[0]);
    mesh->sweeper.data = mesh->notices.data = mesh;
    uv_poll_start(&mesh->notices, UV_READABLE, on_notice);
    return true;
}

void host_mesh_close(struct host_mesh *mesh)
{
    host_reaper_close(&mesh->reaper);
    uv_close((uv_handle_t *)&mesh->sweeper, NULL);
    uv_close((uv_handle_t *)&mesh->notices, NULL);
    close_descriptors(mesh);
    free(mesh->cores);
    mesh->cores = NULL;
    mesh->slots = 0;
}
