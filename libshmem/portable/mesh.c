/* Where PEs are. They fill the mesh row by row, and may leave its last places empty. */
#include "libshmem/portable/extensions.h"
#include "libshmem/portable/team.h"

struct osh_place osh_mesh_shape(void)
{
    osh_query();
    return (struct osh_place){port_rows(), port_cols()};
}

struct osh_place osh_place_of(int pe)
{
    if (!osh_pe_accessible(pe))
        return (struct osh_place){-1, -1};
    struct osh_place place = {0, pe};
    for (; place.col >= port_cols(); place.col -= port_cols()) /* the chip cannot divide */
        place.row++;
    return place;
}

int osh_pe_at(struct osh_place place)
{
    osh_query();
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

int osh_neighbor(int pe, int direction)
{
    struct osh_place place = osh_place_of(pe);
    if (place.row < 0 || direction < 0 || direction > (OSH_WEST | OSH_WRAP))
        return -1;
    const bool wrap = direction & OSH_WRAP;
    const int towards = direction & ~OSH_WRAP;
    int found;
    do {
        if (towards == OSH_NORTH || towards == OSH_SOUTH)
            place.row = step(place.row, towards == OSH_SOUTH, port_rows(), wrap);
        else
            place.col = step(place.col, towards == OSH_EAST, port_cols(), wrap);
        found = osh_pe_at(place);
    } while (wrap && found < 0);
    return found;
}
