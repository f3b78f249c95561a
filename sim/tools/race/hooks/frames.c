/* Each thread's stack of callers, so that a report can show that of an access long past. */
#include "sim/tools/race/hooks/hooks.h"

enum {
    LONGEST_ROUND = 4 /* of a recursion that does not make a new path each time */
};

static uint64_t path_through(const struct race_frame *frames, size_t depth, const void *caller)
{
    for (size_t back = 0; back < LONGEST_ROUND && back < depth; back++)
        if (frames[depth - back].caller == caller)
            return frames[depth - back].path;
    const uint64_t mixed = (frames[depth].path + (uintptr_t)caller) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 32;
}

RACE_HOOK(void, __tsan_func_entry, const void *caller)
{
    struct race_local *const local = &epimesh_race_local;
    const uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    size_t depth = local->depth;
    if (!local->frames)
        return;
    while (depth < RACE_FRAMES && local->frames[depth].stack <= stack) /* left by longjmp */
        depth--;
    local->depth = depth + 1;
    local->path = 0;
    if (depth + 1 < RACE_FRAMES) {
        local->path = path_through(local->frames, depth, caller);
        local->frames[depth + 1] = (struct race_frame){caller, stack, local->path};
    }
}

RACE_HOOK(void, __tsan_func_exit, void)
{
    struct race_local *const local = &epimesh_race_local;
    if (local->depth > 0 && --local->depth < RACE_FRAMES)
        local->path = local->frames[local->depth].path;
}
