#include "sim/chip/race/report.h"

#include "sim/chip/exact.h"
#include "sim/chip/race/openshmem.h"
#include "sim/segment/order/site.h"

static struct sim_string name(unsigned actor, int *pe)
{
    *pe = actor < ORDER_HOST ? sim_exact_pe_of(order_slot_of(actor)) : -1;
    if (actor == ORDER_HOST)
        return sim_format("the host");
    return *pe >= 0 ? sim_say_pe(*pe)
                    : sim_format("core 0x%03x", SIM_CHIP_FIRST_ID + order_slot_of(actor));
}

static void report(const struct order_access *first, const struct order_access *second,
                   const char *cure)
{
    const enum sim_finding finding = sim_order_finding(first, second);
    if (sim_finding_level(finding) == SIM_LEVEL_OFF || sim_order_is_recent(first, second))
        return;
    char text[SIM_REPORT_BYTES];
    sim_order_describe(text, first, second, name, cure);
    sim_finding(finding, "%s", text);
}

void sim_race_report_actors(const struct order_access *first, const struct order_access *second)
{
    if (first->actor == ORDER_HOST)
        report(first, second,
               "nothing orders them: the host must write before it starts the core, or then set a "
               "flag that the core polls");
    else if (first->actor >= ORDER_FIRST_CHANNEL ||
             !sim_race_openshmem_judges(second->address, first->actor))
        report(first, second,
               "nothing orders them: missing e_barrier between them, one mutex around both, or a "
               "volatile flag");
}
