/* A host's e_read or e_write races with a core: see host/sdk/hal/order.c. */
#include <stdlib.h>

#include "host/board/board.h"
#include "host/tools/findings/findings.h"
#include "host/tools/report/report.h"

void host_board_note_race(struct host_connection *connection, struct host_message *request)
{
    struct host_session *const session = host_session_of(connection);
    if (!session)
        return;
    struct host_job *const job = host_groups_running_job(session);
    if (job) {
        struct host_finding *const finding =
            host_finding_new(request->count > 2 ? SIM_FINDING_POLLING : SIM_FINDING_RACE);
        char *const text = host_format("epimesh: %s\n", request->words[1]);
        report_expand(finding->out, text, session->pid, NULL);
        free(text);
        host_job_report_finding(job, finding);
        session->stop_status = session->stop_status ?: job->status;
    }
    host_reply(connection, NULL);
}
