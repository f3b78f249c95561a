#include "sim/segment/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sim/util/size.h"
#include "sim/util/string.h"

#define MAX_BYTES (UINT64_C(1) << 60)

static const struct {
    const char *name, *help;
} settings[SIM_SETTINGS] = {
    [SIM_SETTING_VERSION] = {"VERSION", "print the library's version at start-up"},
    [SIM_SETTING_INFO] = {"INFO", "print this text at start-up"},
    [SIM_SETTING_SYMMETRIC_SIZE] = {"SYMMETRIC_SIZE",
                                    "bytes of heap for each PE, as in 512m or 1.5g (default 1g)"},
    [SIM_SETTING_DEBUG] = {"DEBUG", "log set-up, allocation, teams and contexts"},
};

static const char *read_prefixed(const char *prefix, enum sim_setting setting)
{
    char name[SIM_NAME_BYTES];
    stpcpy(stpcpy(name, prefix), settings[setting].name);
    return getenv(name);
}

const char *sim_setting(enum sim_setting setting)
{
    const char *const value = read_prefixed("SHMEM_", setting);
    return value ? value : read_prefixed("SMA_", setting);
}

/* Not strtod, which follows the program's locale and takes "inf" and hexadecimal. */
static const char *parse_decimal(const char *text, long double *number)
{
    long double digits = 0, divisor = 1;
    bool any = false, in_fraction = false;
    for (; isdigit((unsigned char)*text) || (*text == '.' && !in_fraction); text++) {
        if (*text == '.') {
            in_fraction = true;
            continue;
        }
        any = true;
        digits = digits * 10 + (*text - '0');
        divisor *= in_fraction ? 10 : 1;
    }
    if (any && tolower((unsigned char)*text) == 'e') {
        char *end;
        const long exponent = strtol(text + 1, &end, 10);
        if (end == text + 1 || exponent < -99 || exponent > 99)
            return NULL;
        for (long i = 0; i < labs(exponent); i++)
            *(exponent < 0 ? &divisor : &digits) *= 10;
        text = end;
    }
    *number = digits / divisor;
    return any ? text : NULL;
}

bool sim_parse_size(const char *text, uint64_t *bytes)
{
    static const char suffixes[] = "kmgt";
    long double number;
    text = parse_decimal(text + strspn(text, " \t"), &number);
    if (!text)
        return false;
    text += strspn(text, " \t");
    if (*text) {
        const char *const suffix = strchr(suffixes, tolower((unsigned char)*text));
        if (!suffix)
            return false;
        number *= (long double)(UINT64_C(1) << (10 * (suffix - suffixes + 1)));
    }
    if (!(number <= (long double)MAX_BYTES))
        return false;
    *bytes = (uint64_t)number;
    *bytes += (long double)*bytes < number;
    return true;
}

/* In 32 bits, all the windows together get 1 GB of addresses, and a heap is half of its window. */
static uint64_t default_heap_bytes(uint32_t rows, uint32_t cols)
{
    if (SIZE_MAX > UINT32_MAX)
        return UINT64_C(1) << 30;
    return size_min((size_t)128 << 20,
                    (size_t)512 << 20 >> (size_bits_for(rows) + size_bits_for(cols)));
}

bool sim_setting_heap_bytes(uint32_t rows, uint32_t cols, uint64_t *bytes,
                            char error[SIM_ERROR_BYTES])
{
    const char *const text = sim_setting(SIM_SETTING_SYMMETRIC_SIZE);
    *bytes = default_heap_bytes(rows, cols);
    if (!text || sim_parse_size(text, bytes))
        return true;
    return sim_error(
        error,
        "%s_SYMMETRIC_SIZE is '%.40s', which is not a usable size: give a number with an "
        "optional k, m, g or t",
        read_prefixed("SHMEM_", SIM_SETTING_SYMMETRIC_SIZE) ? "SHMEM" : "SMA", text);
}

void sim_settings_describe(FILE *stream)
{
    for (enum sim_setting setting = 0; setting < SIM_SETTINGS; setting++) {
        const char *const value = sim_setting(setting);
        fprintf(stream, "SHMEM_%-15s %-8s %s\n", settings[setting].name, value ? value : "(unset)",
                settings[setting].help);
    }
    fputs("Each may also be spelled SMA_ instead of SHMEM_; the SHMEM_ one wins.\n", stream);
}
