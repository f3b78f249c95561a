/* gcc's OpenMP runtime has no tool interface, so this stands in for the calls that gcc emits. */
#include <stdarg.h>
#include <stdint.h>

#include "sim/tools/race/threads/openmp.h"

typedef void outlined(void *data);

struct region {
    void *reductions; /* the runtime looks for these at the start of a region's data */
    outlined *body;
    void *data;
    unsigned sections;
    struct omp_region order;
};

/* This thread in its innermost region. */
static SIM_THREAD_LOCAL struct member {
    const struct omp_region *region;
    bool phase;
    bool deals_sections;
    unsigned section; /* that it has yet to run, or 0 */
} member;

/*
 * The runtime gives all sections to the first thread to ask, which hides the races between them. So
 * where there are enough threads each gets one, as with clang.
 */
static void deal_sections(unsigned count)
{
    static void *get_size, *get_number;
    const unsigned own = (unsigned)omp_ask_runtime(&get_number, "omp_get_thread_num") + 1;
    member.deals_sections = count <= (unsigned)omp_ask_runtime(&get_size, "omp_get_num_threads");
    member.section = own <= count ? own : 0;
}

static unsigned next_section(unsigned the_runtimes)
{
    const unsigned section = member.section;
    member.section = 0;
    return member.deals_sections ? section : the_runtimes;
}

INTERPOSE(unsigned, GOMP_sections_start, unsigned count)
{
    deal_sections(count);
    return next_section(NEXT(GOMP_sections_start)(count));
}

INTERPOSE(unsigned, GOMP_sections2_start, unsigned count, uintptr_t *reductions, void **memory)
{
    deal_sections(count);
    return next_section(NEXT(GOMP_sections2_start)(count, reductions, memory));
}

INTERPOSE(unsigned, GOMP_sections_next, void)
{
    return next_section(NEXT(GOMP_sections_next)());
}

static void run_member(void *argument)
{
    const struct region *const region = argument;
    const struct member outer = member;
    member = (struct member){.region = &region->order};
    if (region->sections)
        deal_sections(region->sections);
    race_thread_acquire(&region->order.fork);
    region->body(region->data);
    omp_arrive(member.region, member.phase);
    member = outer;
}

static struct region *forked(struct region *region)
{
    race_thread_release(&region->order.fork);
    return region;
}

INTERPOSE(void, GOMP_parallel, outlined *body, void *data, unsigned threads, unsigned flags)
{
    struct region region = {.body = body, .data = data};
    NEXT(GOMP_parallel)(run_member, forked(&region), threads, flags);
    omp_join(&region.order);
}

INTERPOSE(unsigned, GOMP_parallel_reductions, outlined *body, void *data, unsigned threads,
          unsigned flags)
{
    struct region region = {.reductions = *(void **)data, .body = body, .data = data};
    threads = NEXT(GOMP_parallel_reductions)(run_member, forked(&region), threads, flags);
    omp_join(&region.order);
    return threads;
}

INTERPOSE(void, GOMP_parallel_sections, outlined *body, void *data, unsigned threads,
          unsigned count, unsigned flags)
{
    struct region region = {.body = body, .data = data, .sections = count};
    NEXT(GOMP_parallel_sections)(run_member, forked(&region), threads, count, flags);
    omp_join(&region.order);
}

#define CHUNKED_LOOP(name)                                                                         \
    INTERPOSE(void, name, outlined *body, void *data, unsigned threads, long start, long end,      \
              long step, long chunk, unsigned flags)                                               \
    {                                                                                              \
        struct region region = {.body = body, .data = data};                                       \
        NEXT(name)(run_member, forked(&region), threads, start, end, step, chunk, flags);          \
        omp_join(&region.order);                                                                   \
    }

#define RUNTIME_LOOP(name)                                                                         \
    INTERPOSE(void, name, outlined *body, void *data, unsigned threads, long start, long end,      \
              long step, unsigned flags)                                                           \
    {                                                                                              \
        struct region region = {.body = body, .data = data};                                       \
        NEXT(name)(run_member, forked(&region), threads, start, end, step, flags);                 \
        omp_join(&region.order);                                                                   \
    }

CHUNKED_LOOP(GOMP_parallel_loop_static)
CHUNKED_LOOP(GOMP_parallel_loop_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_guided)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP(GOMP_parallel_loop_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

static void arrive(void)
{
    if (member.region)
        omp_arrive(member.region, member.phase);
}

static void depart(void)
{
    if (member.region)
        omp_depart(member.region, member.phase);
    member.phase = !member.phase;
}

#define BARRIER(name)                                                                              \
    INTERPOSE(void, name, void)                                                                    \
    {                                                                                              \
        arrive();                                                                                  \
        NEXT(name)();                                                                              \
        depart();                                                                                  \
    }                                                                                              \
    INTERPOSE(bool, name##_cancel, void)                                                           \
    {                                                                                              \
        arrive();                                                                                  \
        const bool cancelled = NEXT(name##_cancel)();                                              \
        depart();                                                                                  \
        return cancelled;                                                                          \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

#define EXCLUSIVE(start, end, object)                                                              \
    INTERPOSE(void, start, void)                                                                   \
    {                                                                                              \
        NEXT(start)();                                                                             \
        race_thread_acquire(object);                                                               \
    }                                                                                              \
    INTERPOSE(void, end, void)                                                                     \
    {                                                                                              \
        race_thread_release(object);                                                               \
        NEXT(end)();                                                                               \
    }

EXCLUSIVE(GOMP_critical_start, GOMP_critical_end, &race_omp_order.critical)
EXCLUSIVE(GOMP_atomic_start, GOMP_atomic_end, &race_omp_order.atomic)
EXCLUSIVE(GOMP_ordered_start, GOMP_ordered_end, &race_omp_order.ordered)

INTERPOSE(void, GOMP_critical_name_start, void **name)
{
    NEXT(GOMP_critical_name_start)(name);
    race_thread_acquire(name);
}

INTERPOSE(void, GOMP_critical_name_end, void **name)
{
    race_thread_release(name);
    NEXT(GOMP_critical_name_end)(name);
}

INTERPOSE(void *, GOMP_single_copy_start, void)
{
    void *const data = NEXT(GOMP_single_copy_start)();
    if (data)
        race_thread_acquire(&race_omp_order.copyprivate);
    return data;
}

INTERPOSE(void, GOMP_single_copy_end, void *data)
{
    race_thread_release(&race_omp_order.copyprivate);
    NEXT(GOMP_single_copy_end)(data);
}

/* A wait has an argument for each loop of the nest. Only the runtime knows how many: it gets 8. */
#define DOACROSS(post, wait, index)                                                                \
    INTERPOSE(void, post, void *indices)                                                           \
    {                                                                                              \
        race_thread_release(&race_omp_order.doacross);                                             \
        NEXT(post)(indices);                                                                       \
    }                                                                                              \
    INTERPOSE(void, wait, index first, ...)                                                        \
    {                                                                                              \
        index more[7];                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, first);                                                                \
        for (unsigned i = 0; i < sizeof more / sizeof *more; i++)                                  \
            more[i] = va_arg(arguments, index);                                                    \
        va_end(arguments);                                                                         \
        NEXT(wait)(first, more[0], more[1], more[2], more[3], more[4], more[5], more[6]);          \
        race_thread_acquire(&race_omp_order.doacross);                                             \
    }

DOACROSS(GOMP_doacross_post, GOMP_doacross_wait, long)
DOACROSS(GOMP_doacross_ull_post, GOMP_doacross_ull_wait, unsigned long long)
