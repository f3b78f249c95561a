/*
 * Counts that obey equations between sums, and agree as well as they can with observed sums. Where
 * that leaves a choice, they keep the proportions of their first guesses.
 */
#ifndef HOST_TOOLS_PROFILE_FLOW_H
#define HOST_TOOLS_PROFILE_FLOW_H

#include "host/util/util.h"

/* Some of the counts, by their indexes; one may repeat, side by side. Zeroed, it is empty. */
struct host_sum {
    size_t *terms, count;
};

void host_sum_add(struct host_sum *sum, size_t index);
double host_sum_total(const struct host_sum *sum, const double *counts);

struct host_equation {
    struct host_sum left, right;
};

struct host_observation {
    struct host_sum sum;
    double value;
};

/* `counts` holds the guesses, all above 0. An equation or observation with an empty sum is ignored.
 */
void host_flow_fit(double *counts, const struct host_equation *equations, size_t equation_count,
                   const struct host_observation *observations, size_t observation_count);

#endif
