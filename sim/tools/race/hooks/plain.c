/* What -fsanitize=thread calls before each load and store. */
#include "sim/tools/race/hooks/touch.h"

static struct race_local *local(void)
{
    return &epimesh_race_local;
}

struct race_link epimesh_race_2 = {.local = local};

RACE_INLINE void touch_twice(const void *pointer, unsigned size, bool writes)
{
    touch(pointer, size, writes);
    touch((const char *)pointer + ((size_t)1 << size), size, writes);
}

RACE_INLINE void touch_volatile(const void *pointer, unsigned size, bool writes)
{
    if (writes) {
        touch(pointer, size, true);
        if (epimesh_race_local.recent) /* it may be a flag for another thread */
            epimesh_race_2.calls->release_object(pointer);
    } else if (race_matters(pointer, (size_t)1 << size)) {
        epimesh_race_2.calls->poll((uintptr_t)pointer, (size_t)1 << size, RACE_CALLER);
    }
}

#define HOOK(name, action, size, writes)                                                           \
    RACE_HOOK(void, __tsan_##name, const void *pointer)                                            \
    {                                                                                              \
        action(pointer, size, writes);                                                             \
    }

#define HOOKS(kind, bytes, action, size)                                                           \
    HOOK(kind##read##bytes, action, size, false)                                                   \
    HOOK(kind##write##bytes, action, size, true)                                                   \
    HOOK(unaligned_##kind##read##bytes, action, size, false)                                       \
    HOOK(unaligned_##kind##write##bytes, action, size, true)

HOOKS(, 1, touch, 0)
HOOKS(, 2, touch, 1)
HOOKS(, 4, touch, 2)
HOOKS(, 8, touch, 3)
HOOKS(, 16, touch_twice, 3)
HOOKS(volatile_, 1, touch_volatile, 0)
HOOKS(volatile_, 2, touch_volatile, 1)
HOOKS(volatile_, 4, touch_volatile, 2)
HOOKS(volatile_, 8, touch_volatile, 3)
HOOKS(volatile_, 16, touch_twice, 3)
HOOK(vptr_read, touch_range, sizeof(void *), false)

RACE_HOOK(void, __tsan_vptr_update, void *const *pointer, const void *table)
{
    touch_range(pointer, sizeof *pointer, *pointer != table);
}

RACE_HOOK(void, __tsan_read_range, const void *pointer, size_t bytes)
{
    touch_range(pointer, bytes, false);
}

RACE_HOOK(void, __tsan_write_range, const void *pointer, size_t bytes)
{
    touch_range(pointer, bytes, true);
}

/* Each executable and shared object has its own copy of the hooks. */
RACE_HOOK(void, __tsan_init, void)
{
    if (epimesh_race_2.calls)
        epimesh_race_2.calls->note_code((uintptr_t)__tsan_init);
}
