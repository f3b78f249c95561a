/* C++'s delete, and its static locals. */
#include "sim/tools/race/hooks/hooks.h"

/* A program's own allocator may be behind it, so malloc is not asked for a size. */
RACE_WRAP(void, _ZdlPvm, void *block, size_t bytes)
{
    race_frees_bytes("delete", block, bytes);
    __real__ZdlPvm(block, bytes);
}

/* Without a size, only a buffer that starts the block is noticed. */
RACE_WRAP(void, _ZdlPv, void *block)
{
    race_frees_bytes("delete", block, 1);
    __real__ZdlPv(block);
}

RACE_WRAP(void, _ZdaPv, void *block)
{
    race_frees_bytes("delete[]", block, 1);
    __real__ZdaPv(block);
}

RACE_WRAP(int, __cxa_guard_acquire, void *guard)
{
    const int must_initialize = __real___cxa_guard_acquire(guard);
    if (epimesh_race_local.recent)
        epimesh_race_2.calls->acquire_object(guard);
    return must_initialize;
}

RACE_WRAP(void, __cxa_guard_release, void *guard)
{
    if (epimesh_race_local.recent)
        epimesh_race_2.calls->release_object(guard);
    __real___cxa_guard_release(guard);
}
