/* A core's 32 KB as the twin build has them, with the stack at its peak. */
#include <unistd.h>

#include "host/tools/profile/formats.h"
#include "sim/segment/sram_use.h"

static void write_part(struct host_json *json, const struct sim_part *part)
{
    host_json_object(json, NULL);
    host_json_string(json, "kind", sim_part_word(part->kind));
    host_json_number(json, "begin", part->begin);
    host_json_number(json, "bytes", part->end - part->begin);
    host_json_end(json);
}

void host_summary_sram(struct host_json *json, const struct host_subject *subject, uint32_t pe)
{
    const struct sim_header *const header = subject->segment->header;
    const uint64_t window = sim_window_at(header, sim_slot_of_pe(header, &subject->group, pe));
    struct sim_sram_use use;
    if (header->map != SIM_MAP_EXACT ||
        pread(subject->segment->fd, &use, sizeof use, (off_t)(window + SIM_SRAM_USE_AT)) !=
            (ssize_t)sizeof use ||
        use.stack_floor >= use.stack_top || use.stack_top > SIM_SRAM_BYTES)
        return;
    host_json_array(json, "sram");
    struct sim_part part;
    for (uint32_t i = 0; sim_sram_use_part(&use, i, &part); i++)
        if (part.kind < SIM_PART_STACK)
            write_part(json, &part);
    write_part(json, &(struct sim_part){SIM_PART_STACK, use.stack_floor, use.stack_top, ""});
    host_json_end(json);
}
