/* On a terminal, a prompt or a row of dots is shown without waiting for the end of its line. */
#include "host/daemon/feature.h"
#include "host/daemon/job.h"

static void show_prompts(struct host_job *job)
{
    for (int stream = 0; stream < HOST_STREAMS; stream++) {
        if (!job->console.is_terminal[stream])
            continue;
        for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
            struct host_relay *relay = host_job_core(job, pe)->relays[stream];
            if (relay)
                host_relay_show_prompt(relay);
        }
    }
}

const struct host_feature host_prompt_feature = {.tick = show_prompts};
