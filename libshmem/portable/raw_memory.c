/* Memory by hand, as a board's programs manage it. Nothing here involves another PE. */
#include "libshmem/portable/extensions.h"
#include "libshmem/portable/team.h"

bool osh_set_break(const void *address)
{
    osh_query();
    return port_heap_set_break(address);
}

void *osh_move_break(ptrdiff_t increment)
{
    osh_query();
    void *const old = port_heap_break();
    /* A sum that wraps is outside the heap, and so refused. */
    const uintptr_t wanted = (uintptr_t)old + (uintptr_t)increment;
    return increment == 0 || port_heap_set_break((void *)wanted) ? old : NULL;
}

void osh_move(void *dest, const void *source, size_t count, size_t size)
{
    if (count > 0)
        port_move(dest, source, port_bytes(count, size));
}
