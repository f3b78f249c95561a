/* Waits and tests on the caller's own variables. */
#include "libshmem/portable/scalar.h"
#include "libshmem/portable/team.h"

struct condition {
    const volatile char *variables;
    const char *values;
    const int *status;
    size_t *indices;
    size_t count;
    int comparison;
    sim_flags flags;
    size_t result;
    uint64_t seen;
};

static bool is_masked(const struct condition *condition, size_t index)
{
    return condition->status && condition->status[index];
}

static bool holds(struct condition *condition, size_t index)
{
    const size_t size = sim_element_size(condition->flags), at = port_bytes(index, size);
    const uint64_t value =
        port_load_own(condition->values + (condition->flags & SIM_VECTOR ? at : 0), size);
    condition->seen = port_load_own(condition->variables + at, size);
    return osh_compares(condition->seen, condition->comparison, value, condition->flags);
}

/* `result` counts those that have held so far. */
static bool all_hold(void *argument)
{
    struct condition *const condition = argument;
    for (; condition->result < condition->count; condition->result++)
        if (!is_masked(condition, condition->result) && !holds(condition, condition->result))
            return false;
    return true;
}

/* `result` says where to start, and then which one holds. An empty set is ready at once. */
static bool any_holds(void *argument)
{
    struct condition *const condition = argument;
    bool empty = true;
    size_t index = condition->result;
    for (size_t left = condition->count; left > 0; left--) {
        if (!is_masked(condition, index)) {
            if (holds(condition, index)) {
                condition->result = index;
                return true;
            }
            empty = false;
        }
        index = index + 1 < condition->count ? index + 1 : 0;
    }
    if (empty)
        condition->result = SIZE_MAX;
    return empty;
}

static bool some_hold(void *argument)
{
    struct condition *const condition = argument;
    bool empty = true;
    for (size_t index = 0; index < condition->count; index++) {
        if (is_masked(condition, index))
            continue;
        empty = false;
        if (holds(condition, index))
            condition->indices[condition->result++] = index;
    }
    return empty || condition->result > 0;
}

/* Every variable that holds must be returned some time, however calls on several arrays mix. */
static size_t fair_start(size_t count)
{
    static volatile uint32_t state = 1;
    uint32_t next = state;
    next ^= next << 13;
    next ^= next >> 17;
    next ^= next << 5;
    state = next;
    return count ? next % count : 0;
}

static bool await(port_ready *ready, struct condition *condition)
{
    if (ready(condition))
        return true;
    if (condition->flags & SIM_NONBLOCKING)
        return false;
    port_wait(ready, condition, port_offset_of(condition->variables),
              port_bytes(condition->count, sim_element_size(condition->flags)));
    return true;
}

static inline struct sim_event wait_event(const struct condition *condition)
{
    return (struct sim_event){.kind = SIM_EVENT_WAIT,
                              .flags = condition->flags,
                              .comparison = condition->comparison,
                              .dest = (const void *)condition->variables,
                              .source = condition->values,
                              .count = condition->count,
                              .wait = {condition->status, condition->indices}};
}

bool osh_wait(const volatile void *variable, int comparison, const void *value, void *seen,
              sim_flags flags)
{
    struct condition condition = {.variables = variable,
                                  .values = value,
                                  .count = 1,
                                  .comparison = comparison,
                                  .flags = flags};
    struct sim_event event = wait_event(&condition);
    port_begin(&event);
    const bool held = await(all_hold, &condition);
    if (seen)
        osh_store_scalar(seen, condition.seen, sim_element_size(flags));
    port_end(&event, held);
    if (!held)
        port_idle();
    return held;
}

size_t osh_wait_many(const volatile void *variables, size_t count, size_t *indices,
                     const int *status, int comparison, const void *values, sim_flags flags)
{
    const sim_flags mode = flags & SIM_OP_MASK;
    struct condition condition = {.variables = variables,
                                  .values = values,
                                  .status = status,
                                  .indices = indices,
                                  .count = count,
                                  .comparison = comparison,
                                  .flags = flags,
                                  .result = mode == SIM_ANY ? fair_start(count) : 0};
    struct sim_event event = wait_event(&condition);
    port_begin(&event);
    const bool held = await(mode == SIM_ALL   ? all_hold
                            : mode == SIM_ANY ? any_holds
                                              : some_hold,
                            &condition);
    const size_t result = mode == SIM_ALL            ? held
                          : mode == SIM_ANY && !held ? SIZE_MAX
                                                     : condition.result;
    port_end(&event, result);
    if (!held)
        port_idle();
    return result;
}
