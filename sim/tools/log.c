/* SHMEM_DEBUG: a line for each call that makes or destroys something. */
#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/pe/self.h"
#include "sim/segment/settings.h"

static bool start(void)
{
    return sim_setting(SIM_SETTING_DEBUG) != NULL;
}

static void end(const struct sim_event *event)
{
    char detail[SIM_ERROR_BYTES] = "";
    switch (event->kind) {
    case SIM_EVENT_INIT:
        snprintf(detail, sizeof detail, ": %d PEs, a heap of %zu bytes at %p", sim_self.pes,
                 sim_self.heap.bytes, (void *)sim_self.heap.begin);
        break;
    case SIM_EVENT_ALLOCATE:
    case SIM_EVENT_REALLOCATE:
        snprintf(detail, sizeof detail, ": %zu bytes at %p",
                 event->allocation.count * event->allocation.size, (void *)event->result);
        break;
    case SIM_EVENT_FREE:
        snprintf(detail, sizeof detail, ": %p", event->dest);
        break;
    case SIM_EVENT_FINALIZE:
    case SIM_EVENT_TEAM_SPLIT:
    case SIM_EVENT_TEAM_DESTROY:
    case SIM_EVENT_CTX_CREATE:
    case SIM_EVENT_CTX_DESTROY:
        break;
    default:
        return;
    }
    fprintf(stderr, "epimesh: debug: PE %d %s%s\n", sim_self.pe, sim_call_routine(), detail);
}

const struct sim_tool sim_log_tool = {.start = start, .end = end};
