#include "host/daemon/inheritance.h"

#include <stdlib.h>
#include <string.h>

#include "host/daemon/options.h"
#include "host/util/util.h"

bool host_options_split(const char *text, wordexp_t *words, char error[SIM_ERROR_BYTES])
{
    char *line = host_format("%s", text);
    for (char *end = line; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    const int failure = wordexp(line, words, WRDE_NOCMD);
    free(line);
    return !failure ||
           sim_error(error, "a quote is not closed, or a character such as ; or ( needs one");
}

static bool inherit_option(struct host_request *request, char ***words, const char *where,
                           FILE *notes, char error[SIM_ERROR_BYTES])
{
    const struct host_option *option = host_option_find(**words);
    if (!option)
        return host_option_refuse(**words, error);
    char *word = host_option_take(option, words);
    if (option->reach < (request->is_for_host ? HOST_REACH_HOST : HOST_REACH_ALL)) {
        fprintf(notes, "epimesh: warning: %s does not apply to %s\n", option->name, where);
        free(word);
        return true;
    }
    host_options_add(request, word);
    return host_option_apply(option, request, word, error);
}

bool host_options_inherit(struct host_request *request, const char *text, const char *where,
                          FILE *notes, char error[SIM_ERROR_BYTES])
{
    char reason[SIM_ERROR_BYTES];
    wordexp_t words;
    bool good = host_options_split(text, &words, reason);
    if (good) {
        for (char **rest = words.we_wordv; good && *rest;)
            good = inherit_option(request, &rest, where, notes, reason);
        wordfree(&words);
    }
    return good || sim_error(error, SIM_OPTIONS_VARIABLE ": %s", reason);
}

void host_options_export(const struct host_request *request)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = host_check_memory(open_memstream(&text, &size));
    for (size_t i = 0; i < request->given_count; i++) {
        const char *word = request->given[i];
        const struct host_option *option = host_option_find(word);
        if (option->reach == HOST_REACH_JOB)
            continue;
        fprintf(out, " %s ", option->name);
        if (!option->value)
            continue;
        const char *value = strchr(word, '=') + 1;
        /* A script may start the host in another folder. */
        char *path = strcmp(option->value, "FILE") == 0 ? host_request_path(request, value) : NULL;
        host_print_quoted(out, path ? path : value);
        free(path);
    }
    fclose(out);
    if (*text || getenv(SIM_OPTIONS_VARIABLE))
        setenv(HOST_OPTIONS_VARIABLE, text, 1);
    free(text);
}
