/* What the user asks of one job. oshrun's options fill it in. */
#ifndef HOST_REQUEST_H
#define HOST_REQUEST_H

#include "sim/segment/segment.h"

struct host_request {
    char **command; /* oshrun's own arguments, whose tail is argv */
    char **argv;
    char *path;            /* argv[0], found */
    char **environment;    /* null for the daemon's */
    const char *directory; /* likewise */

    /* Its options in order, as NAME or NAME=VALUE: see host_option_value. */
    char **given;
    size_t given_count;

    uint32_t pes, rows, cols; /* 0 where the user did not say */
    uint32_t options;         /* enum sim_option, for every core */
    uint32_t input_pe;
    bool tags_output;
    bool is_for_host;    /* these options are for the cores that a host program loads */
    uint64_t timeout_ms; /* 0 for none */

    /* What oshrun does with the request; an option may put something else around host_run. */
    int (*run)(struct host_request *request);

    /* Set by host_request_plan. */
    struct sim_plan plan;
    struct sim_workgroup workgroup;
};

/* A variable of the job's environment, or null. */
const char *host_request_getenv(const struct host_request *request, const char *name);

/* A path that the user gave, made absolute. The caller frees it. */
char *host_request_path(const struct host_request *request, const char *path);

/* Settles the map, the shape of the mesh and the size of the heap, with the tools' hooks. */
bool host_request_plan(struct host_request *request, char error[SIM_ERROR_BYTES]);

#endif
