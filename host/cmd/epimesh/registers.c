/* A core's registers, for epimesh peek. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/cmd/epimesh/commands.h"
#include "host/util/util.h"
#include "sim/segment/registers.h"

#define PREFIX "E_REG_"
#define DMA(channel, member)                                                                       \
    (SIM_REG_DMA + (channel) * sizeof(struct sim_dma) + offsetof(struct sim_dma, member))

static const struct named_register {
    const char *name;
    uint32_t offset;
} named[] = {
    {"CONFIG", SIM_REG_CONFIG},
    {"STATUS", SIM_REG_STATUS},
    {"DEBUGSTATUS", SIM_REG_DEBUGSTATUS},
    {"IMASK", SIM_REG_IMASK},
    {"ILAT", SIM_REG_ILAT},
    {"IPEND", SIM_REG_IPEND},
    {"CTIMER0", SIM_REG_CTIMER0},
    {"CTIMER1", SIM_REG_CTIMER1},
    {"DMA0CONFIG", DMA(0, config)},
    {"DMA0STRIDE", DMA(0, stride)},
    {"DMA0COUNT", DMA(0, count)},
    {"DMA0SRCADDR", DMA(0, source)},
    {"DMA0DSTADDR", DMA(0, destination)},
    {"DMA0STATUS", DMA(0, status)},
    {"DMA1CONFIG", DMA(1, config)},
    {"DMA1STRIDE", DMA(1, stride)},
    {"DMA1COUNT", DMA(1, count)},
    {"DMA1SRCADDR", DMA(1, source)},
    {"DMA1DSTADDR", DMA(1, destination)},
    {"DMA1STATUS", DMA(1, status)},
    {"MESHCFG", SIM_REG_MESHCFG},
    {"MULTICAST", SIM_REG_MULTICAST},
    {"COREID", SIM_REG_COREID},
    {0},
};

uint32_t host_register_named(const char *name)
{
    if (strncasecmp(name, PREFIX, strlen(PREFIX)) == 0)
        name += strlen(PREFIX);
    const struct named_register *each = named;
    while (each->name && strcasecmp(each->name, name) != 0)
        each++;
    return each->offset;
}

bool host_print_registers(const struct sim_segment *segment, uint32_t slot, uint32_t offset,
                          uint64_t bytes, char error[SIM_ERROR_BYTES])
{
    struct sim_registers copy;
    if (pread(segment->fd, &copy, sizeof copy,
              (off_t)(sim_window_at(segment->header, slot) + SIM_REGISTER_FILE_AT)) != sizeof copy)
        return sim_error(error, "cannot read the registers: %s", strerror(errno));
    const struct sim_register_view view = {&copy, &segment->cores[slot], slot, segment};
    uint32_t value = 0;
    bool any = false;
    for (const struct named_register *each = named; each->name; each++)
        if (each->offset >= offset && each->offset - offset < bytes &&
            sim_register_read(&view, each->offset, &value, error)) {
            printf("%-11s  0x%" PRIx32 "  0x%08" PRIx32 "  %" PRIu32 "\n", each->name, each->offset,
                   value, value);
            any = true;
        }
    if (any)
        return true;
    if (!sim_register_read(&view, offset, &value, error))
        return false;
    printf("%-11s  0x%" PRIx32 "  0x%08" PRIx32 "  %" PRIu32 "\n", "", offset, value, value);
    return true;
}
