/* Memory by hand, as a board's programs manage it. Nothing here involves another PE. */
#include "libshmem/core/extensions.h"
#include "libshmem/core/team.h"

bool core_set_break(const void *address)
{
    core_query();
    return port_heap_set_break(address);
}

void *core_move_break(ptrdiff_t increment)
{
    core_query();
    void *const old = port_heap_break();
    /* A sum that wraps is outside the heap, and so refused. */
    const uintptr_t wanted = (uintptr_t)old + (uintptr_t)increment;
    return increment == 0 || port_heap_set_break((void *)wanted) ? old : NULL;
}

void core_move(void *dest, const void *source, size_t count, size_t size)
{
    if (count > 0)
        port_move(dest, source, port_bytes(count, size));
}
