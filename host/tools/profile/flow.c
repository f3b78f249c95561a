/*
 * Iterative proportional fitting: each sum in turn is scaled towards what it should be. The pull of
 * an observation is limited, and fades. So one that is far out counts for no more than one that is
 * a little out, the majority wins, and the equations have the last word.
 */
#include "host/tools/profile/flow.h"

#include <math.h>

enum {
    SWEEPS = 600
};

static const double first_pull = 4, fading = 0.985;
static const double almost_zero = 1e-3; /* a count of 0 could never be scaled up again */

void host_sum_add(struct host_sum *sum, size_t index)
{
    HOST_APPEND(sum->terms, sum->count) = index;
}

double host_sum_total(const struct host_sum *sum, const double *counts)
{
    double result = 0;
    for (size_t i = 0; i < sum->count; i++)
        result += counts[sum->terms[i]];
    return result;
}

static void scale(double *counts, const struct host_sum *sum, double factor)
{
    for (size_t i = 0; i < sum->count; i++)
        if (i == 0 || sum->terms[i] != sum->terms[i - 1])
            counts[sum->terms[i]] *= factor;
}

static void balance(double *counts, const struct host_equation *equation)
{
    const double left = host_sum_total(&equation->left, counts),
                 right = host_sum_total(&equation->right, counts);
    if (left > 0 && right > 0) {
        scale(counts, &equation->left, sqrt(right / left));
        scale(counts, &equation->right, sqrt(left / right));
    }
}

static void pull(double *counts, const struct host_observation *observation, double most)
{
    const double now = host_sum_total(&observation->sum, counts);
    if (now > 0)
        scale(counts, &observation->sum,
              fmin(fmax((observation->value + almost_zero) / now, 1 / most), most));
}

void host_flow_fit(double *counts, const struct host_equation *equations, size_t equation_count,
                   const struct host_observation *observations, size_t observation_count)
{
    double strength = first_pull;
    for (int sweep = 0; sweep < SWEEPS; sweep++, strength *= fading) {
        for (size_t i = 0; i < observation_count; i++)
            pull(counts, &observations[i], 1 + strength);
        for (size_t i = 0; i < equation_count; i++)
            balance(counts, &equations[sweep % 2 ? equation_count - 1 - i : i]);
    }
}
