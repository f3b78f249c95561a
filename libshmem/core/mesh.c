/* Where PEs are. They fill the mesh row by row, and may leave its last places empty. */
#include "libshmem/core/extensions.h"
#include "libshmem/core/team.h"

struct core_place core_mesh_shape(void)
{
    core_query();
    return (struct core_place){port_rows(), port_cols()};
}

struct core_place core_place_of(int pe)
{
    if (!core_pe_accessible(pe))
        return (struct core_place){-1, -1};
    struct core_place place = {0, pe};
    for (; place.col >= port_cols(); place.col -= port_cols()) /* the chip cannot divide */
        place.row++;
    return place;
}

int core_pe_at(struct core_place place)
{
    core_query();
    if (place.row < 0 || place.row >= port_rows() || place.col < 0 || place.col >= port_cols())
        return -1;
    const int pe = place.row * port_cols() + place.col;
    return pe < port_pe_count() ? pe : -1;
}

static int step(int at, bool forward, int count, bool wrap)
{
    const int next = forward ? at + 1 : at - 1;
    if (!wrap || (next >= 0 && next < count))
        return next;
    return forward ? 0 : count - 1;
}

int core_neighbor(int pe, int direction)
{
    struct core_place place = core_place_of(pe);
    if (place.row < 0 || direction < 0 || direction > (CORE_WEST | CORE_WRAP))
        return -1;
    const bool wrap = direction & CORE_WRAP;
    const int towards = direction & ~CORE_WRAP;
    int found;
    do {
        if (towards == CORE_NORTH || towards == CORE_SOUTH)
            place.row = step(place.row, towards == CORE_SOUTH, port_rows(), wrap);
        else
            place.col = step(place.col, towards == CORE_EAST, port_cols(), wrap);
        found = core_pe_at(place);
    } while (wrap && found < 0);
    return found;
}
