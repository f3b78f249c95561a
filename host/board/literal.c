/* A host's e_read or e_write has used an address that on the chip has code, globals or stack. */

#include "host/board/board.h"
#include "host/board/group.h"
#include "host/tools/findings/findings.h"
#include "host/tools/report/symbols.h"
#include "sim/segment/sram_map.h"

/* The request's words. */
enum {
    SLOT = 1,
    BEGIN,
    END,
    KIND,
    PART_BEGIN,
    PART_END,
    SITE,
    ROUTINE,
};

static void describe(FILE *out, const struct host_session *session, const uint64_t *numbers,
                     const char *routine)
{
    const struct sim_header *const header = session->board->mesh.segment.header;
    const uint32_t slot = (uint32_t)numbers[SLOT], begin = (uint32_t)numbers[BEGIN];
    const char *const path = session->board->cores[host_index_of_slot(slot)].path;
    const struct sim_part part = {(enum sim_part_kind)numbers[KIND], (uint32_t)numbers[PART_BEGIN],
                                  (uint32_t)numbers[PART_END], ""};
    struct sim_sram_map map = {0};
    if (path)
        sim_sram_map_read(&map, path);
    fprintf(
        out,
        "epimesh: the host uses the literal address 0x%x of the core at row %u, col %u in %s at ",
        begin, sim_slot_row(header, slot), sim_slot_col(header, slot), routine);
    struct report_symbols *const symbols = report_symbols_new();
    report_site(out, symbols, session->pid, numbers[SITE], routine);
    report_symbols_free(symbols);
    fprintf(out, "\n  on the chip, that overlaps %s\n  `epimesh map %s` shows what is free\n",
            sim_sram_map_say(&map, &part, begin, (uint32_t)numbers[END]).text,
            path ? path : "PROGRAM");
    sim_sram_map_free(&map);
}

void host_board_note_literal(struct host_connection *connection, struct host_message *request)
{
    const struct host_session *const session = host_session_of(connection);
    if (!session)
        return;
    uint64_t numbers[ROUTINE] = {0};
    for (size_t word = SLOT; word < ROUTINE; word++) {
        const uint64_t most = word == SLOT   ? session->board->mesh.slots - 1
                              : word == KIND ? SIM_PART_STACK
                              : word == SITE ? UINT64_MAX
                                             : SIM_SRAM_BYTES;
        if (!host_parse_number(request->words[word], 0, most, &numbers[word])) {
            host_refuse(connection, "those bytes are not in a core's SRAM");
            return;
        }
    }
    /* With no job, that program is another host's or has been reset, so no harm is done. */
    struct host_job *const job = host_groups_running_job(session);
    if (job) {
        struct host_finding *const finding = host_finding_new(SIM_FINDING_LITERAL_ADDRESS);
        describe(finding->out, session, numbers, request->words[ROUTINE]);
        host_job_report_finding(job, finding);
    }
    host_reply(connection, NULL);
}
