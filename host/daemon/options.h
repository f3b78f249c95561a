/* A job's options: the daemon's own and the tools'. A word here is NAME or NAME=VALUE. */
#ifndef HOST_DAEMON_OPTIONS_H
#define HOST_DAEMON_OPTIONS_H

#include <stdio.h>

#include "host/control/board_protocol.h"
#include "host/daemon/request.h"

/*
 * Applies one option; `value` is null if it takes none. On failure `error` says what was wanted,
 * and is shown after the option and its value.
 */
typedef bool host_option_action(struct host_request *request, const char *value,
                                char error[SIM_ERROR_BYTES]);

/* Where an option applies, besides the job of the oshrun that was given it. */
enum host_reach {
    HOST_REACH_JOB,     /* nowhere, unless its tool passes it on by a variable of its own */
    HOST_REACH_WARNING, /* nowhere, and a host program that the job runs says so */
    HOST_REACH_HOST,    /* to a host program's cores */
    HOST_REACH_ALL,     /* and to a program that runs by itself */
};

struct host_option {
    const char *name, *alias;
    const char *value;         /* what --help calls it; null if the option takes none */
    host_option_action *apply; /* may be null */
    const char *help;
    const char *own_mesh; /* if it cannot run on a standing board: what to do instead */
    enum host_reach reach;
    uint32_t sets, clears; /* of enum sim_option, for every core */
};

#define HOST_UNSET_BOARD "unset " HOST_BOARD_VARIABLE

/* Null past the last one. */
const struct host_option *host_option_at(size_t index);

bool host_option_matches(const struct host_option *option, const char *word);
const struct host_option *host_option_find(const char *word);

bool host_option_is_for_compiler(const char *word);

/* For a word that is no option of a job: says so, or whose option it is. Returns false. */
bool host_option_refuse(const char *word, char error[SIM_ERROR_BYTES]);

/* Checks that the word has a value if and only if the option takes one, and runs `apply`. */
bool host_option_apply(const struct host_option *option, struct host_request *request,
                       const char *word, char error[SIM_ERROR_BYTES]);

/* Takes an option from the front of `*words`, with its value, as one word that the caller frees. */
char *host_option_take(const struct host_option *option, char ***words);

/* Adds a word to those that the request was given. host_options_free frees them. */
void host_options_add(struct host_request *request, char *word);
void host_options_free(struct host_request *request);

/* The last value that the job was given for this option, "" if it takes none; or null. */
const char *host_option_value(const struct host_request *request, const char *name);

#endif
