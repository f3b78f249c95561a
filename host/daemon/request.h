/* What the user asks of one job. oshrun's options fill it in. */
#ifndef HOST_REQUEST_H
#define HOST_REQUEST_H

#include "sim/segment/segment.h"

#define HOST_NO_INPUT UINT32_MAX

/* One program of a job. With several, as in `oshrun a : b`, each has the next `pes` PEs. */
struct host_app {
    char **argv;
    char *path;
    char **environment; /* null for the daemon's */
    char *directory;    /* null for the request's */
    uint32_t pes;
};

struct host_request {
    char **command;     /* oshrun's own arguments */
    char **options_end; /* among them, the first program's name */
    struct host_app *apps;
    size_t app_count; /* 0 where no oshrun has read the request */

    /* Of the first program. */
    char **argv;
    char *path;              /* argv[0], found */
    char **environment;      /* null for the daemon's */
    const char *directory;   /* likewise. The user's relative paths start here */
    char *working_directory; /* of --wdir, or null */

    /* Its options in order, as NAME or NAME=VALUE: see host_option_value. */
    char **given;
    size_t given_count;

    uint32_t pes, rows, cols; /* 0 where the user did not say */
    uint32_t options;         /* enum sim_option, for every core */
    uint32_t input_pe;        /* or HOST_NO_INPUT */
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

/* What one PE runs. The request keeps what it points to. */
struct host_app host_request_app(const struct host_request *request, uint32_t pe);

/* Settles the map, the shape of the mesh and the size of the heap, with the tools' hooks. */
bool host_request_plan(struct host_request *request, char error[SIM_ERROR_BYTES]);

#endif
