/*
 * The chip's routing: along the row to the target's column, then along the column. Nodes number a
 * mesh's places row by row, as PEs do, and a link is `node * HOST_DIRECTIONS + direction`.
 */
#ifndef HOST_TOOLS_PROFILE_ROUTE_H
#define HOST_TOOLS_PROFILE_ROUTE_H

#include <stdint.h>

enum host_direction {
    HOST_NORTH,
    HOST_EAST,
    HOST_SOUTH,
    HOST_WEST,
    HOST_DIRECTIONS
};

/* The link by which a packet leaves `at`, which is not yet `to`. */
static inline uint32_t host_route_link(uint32_t cols, uint32_t at, uint32_t to)
{
    const uint32_t first = at * HOST_DIRECTIONS;
    if (at % cols != to % cols)
        return first + (at % cols < to % cols ? HOST_EAST : HOST_WEST);
    return first + (at < to ? HOST_SOUTH : HOST_NORTH);
}

static inline uint32_t host_link_from(uint32_t link)
{
    return link / HOST_DIRECTIONS;
}

static inline uint32_t host_link_to(uint32_t cols, uint32_t link)
{
    const uint32_t steps[HOST_DIRECTIONS] = {-cols, 1, cols, -1U};
    return host_link_from(link) + steps[link % HOST_DIRECTIONS];
}

static inline const char *host_link_direction(uint32_t link)
{
    static const char *const names[HOST_DIRECTIONS] = {"north", "east", "south", "west"};
    return names[link % HOST_DIRECTIONS];
}

#endif
