/* oshrun's command line: [OPTION]... PROGRAM [ARGUMENT]..., and more of the same after colons. */
#include <stdlib.h>
#include <string.h>

#include "host/cmd/oshrun/foreign.h"
#include "host/cmd/oshrun/oshrun.h"
#include "host/daemon/inheritance.h"
#include "host/util/util.h"

struct reader {
    struct host_request *request;
    char **next;
    /* With no -np, the number of PEs is the first of these that another launcher's flag has set. */
    uint64_t pes_per_node, slots;
};

static bool is_on_first_program(const struct reader *reader)
{
    return reader->request->app_count == 1;
}

static void set_for_program(const struct reader *reader, const char *setting)
{
    host_app_set(&reader->request->apps[reader->request->app_count - 1], setting);
}

/* Takes over `word`, which is NAME or NAME=VALUE. */
static bool apply(const struct reader *reader, char *word, char error[SIM_ERROR_BYTES])
{
    const struct host_option *own = host_own_option_find(word);
    const struct host_option *option = own ? own : host_option_find(word);
    const char *value = strchr(word, '=');
    bool good = true;
    if (!is_on_first_program(reader) && host_option_matches(option, "-x") && value)
        set_for_program(reader, value + 1);
    else if (is_on_first_program(reader) || host_option_matches(option, "-np") ||
             host_option_matches(option, "--wdir"))
        good = host_option_apply(option, reader->request, word, error);
    else
        good = sim_error(error, "%s is for the whole job: put it before the first program",
                         option->name);
    if (own)
        free(word);
    else
        host_options_add(reader->request, word);
    return good;
}

static bool read_pes_per_node(struct reader *reader, const char *text, char error[SIM_ERROR_BYTES])
{
    return host_parse_number(text, 1, UINT32_MAX, &reader->pes_per_node) ||
           sim_error(error, "expected a number of PEs");
}

/* Of all the ways to map processes to a machine, only ppr:N:node says how many there are. */
static void read_mapping(struct reader *reader, const char *text)
{
    if (strncasecmp(text, "ppr:", strlen("ppr:")) != 0)
        return;
    char *unit = NULL;
    const uint64_t count = strtoull(text + strlen("ppr:"), &unit, 10);
    if (strncasecmp(unit, ":node", strlen(":node")) == 0)
        reader->pes_per_node = count;
}

static bool set_variable(const struct reader *reader, const struct host_foreign_flag *flag,
                         const char *const values[2], char error[SIM_ERROR_BYTES])
{
    char *setting =
        values[1] ? host_format("%s=%s", values[0], values[1]) : host_format("%s", values[0]);
    const bool good = *setting != '=' || sim_error(error, "expected a variable's name");
    if (good && flag->meaning == HOST_FOREIGN_VARIABLE)
        host_export(setting);
    else if (good)
        set_for_program(reader, setting);
    free(setting);
    return good;
}

static bool honour(struct reader *reader, const struct host_foreign_flag *flag,
                   const char *const values[2], char error[SIM_ERROR_BYTES])
{
    switch (flag->meaning) {
    case HOST_FOREIGN_PES_PER_NODE:
        return read_pes_per_node(reader, flag->values ? values[0] : "1", error);
    case HOST_FOREIGN_MAPPING:
        read_mapping(reader, values[0]);
        return true;
    case HOST_FOREIGN_HOST_LIST:
        return host_read_host_list(values[0], &reader->slots, error);
    case HOST_FOREIGN_HOST_FILE:
        return host_read_host_file(values[0], &reader->slots, error);
    case HOST_FOREIGN_VARIABLE:
    case HOST_FOREIGN_OWN_VARIABLE:
        return set_variable(reader, flag, values, error);
    default:
        return true;
    }
}

static bool read_foreign_flag(struct reader *reader, const struct host_foreign_flag *flag,
                              char error[SIM_ERROR_BYTES])
{
    const char *word = *reader->next++, *attached = strchr(word, '=');
    const int length = (int)strcspn(word, "=");
    const bool sets_variable =
        flag->meaning == HOST_FOREIGN_VARIABLE || flag->meaning == HOST_FOREIGN_OWN_VARIABLE;
    const char *values[2] = {"", NULL};
    if (attached && flag->values == 0)
        return sim_error(error, "%.*s takes no value", length, word);
    for (unsigned i = 0; i < flag->values && !(sets_variable && strchr(values[0], '=')); i++) {
        if (!(i == 0 && attached) && !*reader->next)
            return sim_error(error, "%.*s needs %s", length, word,
                             flag->values == 1 ? "a value" : "a name and a value");
        values[i] = i == 0 && attached ? attached + 1 : *reader->next++;
    }
    if (flag->meaning == HOST_FOREIGN_OURS)
        return apply(reader, host_format("%s%s%s", flag->ours, flag->values ? "=" : "", values[0]),
                     error);
    char reason[SIM_ERROR_BYTES];
    return honour(reader, flag, values, reason) ||
           sim_error(error, "%.*s %.60s: %s", length, word, values[0], reason);
}

static bool read_option(struct reader *reader, char error[SIM_ERROR_BYTES])
{
    const char *word = *reader->next;
    const struct host_option *option = host_own_option_find(word);
    if (option || (option = host_option_find(word)))
        return apply(reader, host_option_take(option, &reader->next), error);
    const struct host_foreign_flag *flag = host_foreign_flag_find(word);
    return flag ? read_foreign_flag(reader, flag, error) : host_option_refuse(word, error);
}

/* They come first, so that the command line overrides them. */
static bool read_environment(struct reader *reader, char error[SIM_ERROR_BYTES])
{
    const char *text = getenv(SIM_OPTIONS_VARIABLE);
    char reason[SIM_ERROR_BYTES];
    wordexp_t words;
    bool good = host_options_split(text ? text : "", &words, reason);
    if (good) {
        for (reader->next = words.we_wordv; good && *reader->next;)
            good = read_option(reader, reason);
        wordfree(&words);
    }
    reader->next = reader->request->command + 1;
    return good || sim_error(error, SIM_OPTIONS_VARIABLE ": %s", reason);
}

/* Its options and its words, up to the end or a colon. After "--", a colon is a word like others.
 */
static bool read_program(struct reader *reader, char error[SIM_ERROR_BYTES])
{
    while (*reader->next && **reader->next == '-' && strcmp(*reader->next, "--") != 0)
        if (!read_option(reader, error))
            return false;
    const bool takes_all = *reader->next && strcmp(*reader->next, "--") == 0;
    char **const words = reader->next += takes_all;
    if (is_on_first_program(reader))
        reader->request->options_end = words;
    while (*reader->next && (takes_all || strcmp(*reader->next, ":") != 0))
        reader->next++;
    if (reader->next == words)
        return sim_error(error, "no program to run%s (see oshrun --help)",
                         is_on_first_program(reader) ? "" : " after a colon");
    host_apps_complete(reader->request, words, (size_t)(reader->next - words));
    return true;
}

/* It is added as an -np option, since only options are sent to a standing board. */
static bool take_default_pes(const struct reader *reader, char error[SIM_ERROR_BYTES])
{
    const struct host_request *request = reader->request;
    const uint64_t pes = reader->pes_per_node ? reader->pes_per_node : reader->slots;
    return request->pes > 0 || pes == 0 ||
           apply(reader, host_format("-np=%llu", (unsigned long long)pes), error);
}

int host_command_line_read(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    struct reader reader = {.request = request};
    host_apps_add(request);
    bool good = read_environment(&reader, error) && read_program(&reader, error);
    while (good && *reader.next) {
        reader.next++;
        host_apps_add(request);
        good = read_program(&reader, error);
    }
    const int status = good ? host_apps_settle(request, error) : SIM_EXIT_FAILURE;
    return status || take_default_pes(&reader, error) ? status : SIM_EXIT_FAILURE;
}
