/* The eSDK's platform description: a keyword and a value on each line. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/sdk/hal/hal.h"
#include "host/util/lines.h"

/* What the virtual board has, and a description may only confirm. */
static const struct {
    const char *keyword;
    uint32_t value;
    int base;
} fixed[] = {
    {"NUM_CHIPS", 1, 10},
    {"CHIP_ROW", SIM_CHIP_FIRST_ROW, 10},
    {"CHIP_COL", SIM_CHIP_FIRST_COL, 10},
    {"NUM_EXT_MEMS", 1, 10},
    {"EMEM_EPI_BASE", SIM_DRAM_ADDRESS, 16},
};

static bool read_number(const char *text, int base, uint32_t *number)
{
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, base);
    *number = (uint32_t)value;
    return end != text && *end == '\0' && value <= UINT32_MAX;
}

/* Returns what is wrong with the line, or null. */
static const char *take_line(const char *keyword, const char *value,
                             struct hal_description *description)
{
    static const char unlike[] = "is not what the virtual board has";
    uint32_t number = 0;
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++)
        if (strcmp(keyword, fixed[i].keyword) == 0)
            return read_number(value, fixed[i].base, &number) && number == fixed[i].value ? NULL
                                                                                          : unlike;
    if (strcmp(keyword, "CHIP") == 0) {
        description->chip = strcmp(value, "E64G401") == 0 ? SIM_CHIP_E64 : SIM_CHIP_E16;
        return description->chip == SIM_CHIP_E64 || strcmp(value, "E16G301") == 0 ? NULL : unlike;
    }
    if (strcmp(keyword, "EMEM_BASE_ADDRESS") == 0)
        return read_number(value, 16, &description->host_dram_address) ? NULL : "is no address";
    if (strcmp(keyword, "EMEM_SIZE") == 0)
        return read_number(value, 16, &description->dram_bytes) &&
                       description->dram_bytes <= SIM_DRAM_BYTES
                   ? NULL
                   : unlike;
    if (strcmp(keyword, "PLATFORM_VERSION") == 0)
        snprintf(description->version, sizeof description->version, "%.31s", value);
    else if (strcmp(keyword, "EMEM") != 0 && strcmp(keyword, "EMEM_TYPE") != 0 &&
             strcmp(keyword, "ESYS_REGS_BASE") != 0 && strncmp(keyword, "//", 2) != 0)
        return "is no line of a platform description";
    return NULL;
}

static bool read_line(char *line, void *description, char error[SIM_ERROR_BYTES])
{
    char keyword[SIM_NAME_BYTES] = "", value[SIM_NAME_BYTES] = "";
    sscanf(line, "%63s %63s", keyword, value);
    const char *fault = take_line(keyword, value, description);
    return !fault || sim_error(error, "`%s %s` %s", keyword, value, fault);
}

bool hal_describe(const char *path, struct hal_description *description,
                  char error[SIM_ERROR_BYTES])
{
    *description = (struct hal_description){.chip = path ? SIM_CHIP_NONE : SIM_CHIP_E16,
                                            .host_dram_address = SIM_DRAM_ADDRESS,
                                            .dram_bytes = SIM_DRAM_BYTES};
    if (!path)
        return true;
    if (access(path, R_OK) != 0)
        return sim_error(error, "cannot open the platform description %s: %s", path,
                         strerror(errno));
    return host_read_lines(path, read_line, description, error) &&
           (description->chip || sim_error(error, "%s names no CHIP", path));
}
