/* The host lists of other launchers. They may name only this machine. */
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "host/cmd/oshrun/oshrun.h"
#include "host/util/lines.h"
#include "host/util/util.h"

static bool is_own_address(struct in_addr address)
{
    bool found = ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    struct ifaddrs *interfaces;
    if (found || getifaddrs(&interfaces) != 0)
        return found;
    for (const struct ifaddrs *each = interfaces; each && !found; each = each->ifa_next)
        found = each->ifa_addr && each->ifa_addr->sa_family == AF_INET &&
                ((const struct sockaddr_in *)(const void *)each->ifa_addr)->sin_addr.s_addr ==
                    address.s_addr;
    freeifaddrs(interfaces);
    return found;
}

/* By name alone, with or without its domain: a launch must not wait for a name server. */
static bool is_this_machine(const char *name)
{
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return is_own_address(address);
    struct utsname system = {0};
    uname(&system);
    const char *const own_names[] = {"localhost", system.nodename};
    const size_t length = strcspn(name, ".");
    for (size_t i = 0; i < sizeof own_names / sizeof *own_names; i++)
        if (strcspn(own_names[i], ".") == length && strncasecmp(name, own_names[i], length) == 0)
            return true;
    return false;
}

static bool add_slots(const char *text, uint64_t *slots, char error[SIM_ERROR_BYTES])
{
    uint64_t count = 0;
    if (!host_parse_number(text, 1, UINT32_MAX, &count))
        return sim_error(error, "expected a number of slots, and not '%.40s'", text);
    *slots += count;
    return true;
}

static bool check_host(const char *name, char error[SIM_ERROR_BYTES])
{
    const char *const user_end = strchr(name, '@');
    return is_this_machine(user_end ? user_end + 1 : name) ||
           sim_error(error, "'%.60s' is not this machine, and all the PEs run here: name localhost",
                     name);
}

bool host_read_host_list(const char *list, uint64_t *slots, char error[SIM_ERROR_BYTES])
{
    char *copy = host_format("%s", list);
    bool good = true;
    for (char *rest = copy; good && rest;) {
        char *count = strsep(&rest, ",");
        const char *name = host_trim(strsep(&count, ":"));
        good = check_host(name, error) && add_slots(count ? host_trim(count) : "1", slots, error);
    }
    free(copy);
    return good;
}

static bool read_host(char *line, void *slots, char error[SIM_ERROR_BYTES])
{
    char *rest = line + strcspn(line, ": \t");
    const bool count_follows = *rest == ':';
    if (*rest)
        *rest++ = '\0';
    char *count = count_follows ? rest : NULL;
    for (char *key = rest; !count && (key = strcasestr(key, "slots")); key++)
        if (key == rest || strchr(" \t", key[-1])) /* not max_slots */
            count = key + strlen("slots");
    if (count) {
        count += strspn(count, "= \t");
        count[strcspn(count, ": \t")] = '\0';
    }
    return check_host(line, error) && (!count || add_slots(count, slots, error));
}

bool host_read_host_file(const char *path, uint64_t *slots, char error[SIM_ERROR_BYTES])
{
    return host_read_lines(path, read_host, slots, error);
}
