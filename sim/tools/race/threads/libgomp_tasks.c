/* libgomp's tasks. Each gets a header before its data, so that it starts and ends in run_task. */
#include <alloca.h>
#include <stdint.h>
#include <string.h>

#include "sim/tools/race/threads/openmp.h"
#include "sim/util/size.h"

typedef void outlined(void *data);
typedef void copier(void *to, void *from);

/* The runtime's GOMP_TASK_FLAG_... */
enum {
    HAS_DEPENDENCES = 1 << 3,
    HAS_NO_GROUP = 1 << 11,
    IS_DETACHED = 1 << 13,
};

struct task {
    /* The runtime uses the start of the data for a loop's bounds, its reductions or an event. */
    unsigned long long start[3];
    size_t written_bytes; /* of those, by the runtime */
    outlined *body;
    copier *copy;
    void *original;
    size_t data_at;
    bool has_dependences;
};

/* What the runtime gets in place of the program's arguments. */
struct wrapped {
    struct task *task;
    copier *copy;
    long bytes, alignment;
};

static void run_task(void *argument)
{
    struct task *const task = argument;
    void *const data = (char *)task + task->data_at;
    memcpy(data, task->start, task->written_bytes);
    omp_begin_task((const void *)task->body, task->has_dependences);
    task->body(data);
    omp_finish_task();
}

static void copy_task(void *to, void *from)
{
    const struct task *const task = from;
    *(struct task *)to = *task;
    task->copy((char *)to + task->data_at, task->original);
    race_thread_release((const void *)task->body);
}

static size_t room_for(long bytes, long alignment)
{
    return sizeof(struct task) + _Alignof(struct task) + 2 * (size_t)alignment + (size_t)bytes;
}

static struct wrapped wrap(void *room, struct task model, long bytes, long alignment)
{
    const size_t aligned = size_max((size_t)alignment, _Alignof(struct task));
    struct task *const task = (struct task *)size_round_up((uintptr_t)room, aligned);
    *task = model;
    task->data_at = size_round_up(sizeof *task, aligned);
    if (bytes > 0)
        memcpy(task->start, task->original, size_min((size_t)bytes, sizeof task->start));
    if (bytes > 0 && !task->copy)
        memcpy((char *)task + task->data_at, task->original, (size_t)bytes);
    race_thread_release((const void *)task->body);
    return (struct wrapped){task, task->copy ? copy_task : NULL, (long)task->data_at + bytes,
                            (long)aligned};
}

INTERPOSE(void, GOMP_task, outlined *body, void *data, copier *copy, long bytes, long alignment,
          bool may_defer, unsigned flags, void **depend, int priority, void *detach)
{
    const struct task model = {.written_bytes = flags & IS_DETACHED && data ? sizeof(void *) : 0,
                               .body = body,
                               .copy = copy,
                               .original = data,
                               .has_dependences = flags & HAS_DEPENDENCES};
    void *const room = alloca(room_for(bytes, alignment));
    const struct wrapped own = wrap(room, model, bytes, alignment);
    NEXT(GOMP_task)
    (run_task, own.task, own.copy, own.bytes, own.alignment, may_defer, flags, depend, priority,
     detach);
}

#define TASKLOOP(name, index)                                                                      \
    INTERPOSE(void, name, outlined *body, void *data, copier *copy, long bytes, long alignment,    \
              unsigned flags, unsigned long tasks, int priority, index start, index end,           \
              index step)                                                                          \
    {                                                                                              \
        const struct task model = {                                                                \
            .written_bytes = 2 * sizeof start, .body = body, .copy = copy, .original = data};      \
        void *const room = alloca(room_for(bytes, alignment));                                     \
        const struct wrapped own = wrap(room, model, bytes, alignment);                            \
        NEXT(name)                                                                                 \
        (run_task, own.task, own.copy, own.bytes, own.alignment, flags, tasks, priority, start,    \
         end, step);                                                                               \
        if (!(flags & HAS_NO_GROUP))                                                               \
            race_thread_acquire(&race_omp_order.finished_tasks);                                   \
    }

TASKLOOP(GOMP_taskloop, long)
TASKLOOP(GOMP_taskloop_ull, unsigned long long)

/* A target region gets two more arguments in front of its own. */
enum {
    TARGET_BODY,
    TARGET_DEPENDENCES,
    TARGET_EXTRAS,
    MAP_BY_VALUE = 13, /* the runtime's GOMP_MAP_FIRSTPRIVATE_INT */
    TARGET_NOWAIT = 1 << 0,
};

static void run_target(void *argument)
{
    void **const addresses = argument;
    omp_begin_task(addresses[TARGET_BODY], addresses[TARGET_DEPENDENCES] != NULL);
    ((outlined *)addresses[TARGET_BODY])(addresses + TARGET_EXTRAS);
    omp_finish_task();
}

/* With no device it is a task of the host's. A device knows the region by `body`, which stays. */
INTERPOSE(void, GOMP_target_ext, int device, outlined *body, size_t count, void **addresses,
          size_t *sizes, unsigned short *kinds, unsigned flags, void **depend, void **arguments)
{
    static void *count_devices;
    if ((!depend && !(flags & TARGET_NOWAIT)) ||
        omp_ask_runtime(&count_devices, "omp_get_num_devices") > 0) {
        NEXT(GOMP_target_ext)
        (device, body, count, addresses, sizes, kinds, flags, depend, arguments);
        return;
    }
    const size_t all = TARGET_EXTRAS + count;
    void **const all_addresses = alloca(all * sizeof *addresses);
    size_t *const all_sizes = alloca(all * sizeof *sizes);
    unsigned short *const all_kinds = alloca(all * sizeof *kinds);
    void *const extras[] = {[TARGET_BODY] = (void *)body, [TARGET_DEPENDENCES] = depend};
    for (size_t i = 0; i < all; i++) {
        const bool is_extra = i < TARGET_EXTRAS;
        all_addresses[i] = is_extra ? extras[i] : addresses[i - TARGET_EXTRAS];
        all_sizes[i] = is_extra ? 0 : sizes[i - TARGET_EXTRAS];
        all_kinds[i] = is_extra ? MAP_BY_VALUE : kinds[i - TARGET_EXTRAS];
    }
    race_thread_release((const void *)body);
    NEXT(GOMP_target_ext)
    (device, run_target, all, all_addresses, all_sizes, all_kinds, flags, depend, arguments);
}

#define TARGET_DATA(name)                                                                          \
    INTERPOSE(void, name, int device, size_t count, void **addresses, size_t *sizes,               \
              unsigned short *kinds, unsigned flags, void **depend)                                \
    {                                                                                              \
        NEXT(name)(device, count, addresses, sizes, kinds, flags, depend);                         \
        if (depend && !(flags & TARGET_NOWAIT))                                                    \
            race_thread_acquire(&race_omp_order.finished_tasks);                                   \
    }

TARGET_DATA(GOMP_target_update_ext)
TARGET_DATA(GOMP_target_enter_exit_data)

INTERPOSE(void, GOMP_taskwait, void)
{
    NEXT(GOMP_taskwait)();
    race_thread_acquire(&race_omp_order.finished_tasks);
}

INTERPOSE(void, GOMP_taskwait_depend, void **depend)
{
    NEXT(GOMP_taskwait_depend)(depend);
    race_thread_acquire(&race_omp_order.finished_tasks);
}

INTERPOSE(void, GOMP_taskgroup_end, void)
{
    NEXT(GOMP_taskgroup_end)();
    race_thread_acquire(&race_omp_order.finished_tasks);
}
