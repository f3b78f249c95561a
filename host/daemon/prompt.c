/*
 * An unfinished line is shown without waiting for its end if somebody is waiting to see it: on a
 * terminal, or when its PE is waiting for an answer.
 */
#include "host/daemon/job.h"
#include "host/util/process.h"

static bool awaits_answer(const struct host_job *job, const struct host_core *core)
{
    if (core->pe != job->request->input_pe || !host_core_is_alive(core))
        return false;
    const pid_t attached = host_core_pid(core);
    return host_process_is_reading_input(attached ? attached : core->child.pid);
}

void host_job_show_prompts(struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        const struct host_core *core = host_job_core(job, pe);
        for (int stream = 0; stream < HOST_STREAMS; stream++) {
            struct host_relay *relay = core->relays[stream];
            if (relay && host_relay_holds_text(relay) &&
                (job->console.is_terminal[stream] || awaits_answer(job, core)))
                host_relay_show_prompt(relay);
        }
    }
}
