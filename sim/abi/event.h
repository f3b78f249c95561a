/* An event describes one API call to the tools. On the chip, events compile to nothing. */
#ifndef SIM_ABI_EVENT_H
#define SIM_ABI_EVENT_H

#include <stddef.h>
#include <stdint.h>

/* An element's size and class, an operation and flags, OR-ed into one small constant. */
typedef unsigned sim_flags;

enum {
    SIM_SIZE_MASK = 0x1f,

    SIM_CLASS_MASK = 7 << 5,
    SIM_RAW = 0 << 5, /* the sized and `mem` routines */
    SIM_SIGNED = 1 << 5,
    SIM_UNSIGNED = 2 << 5,
    SIM_REAL = 3 << 5,
    SIM_COMPLEX = 4 << 5,

    SIM_OP_MASK = 15 << 8,
    SIM_FETCH = 0 << 8, /* atomics and reductions */
    SIM_SET = 1 << 8,
    SIM_COMPARE_SWAP = 2 << 8,
    SIM_ADD = 3 << 8,
    SIM_AND = 4 << 8,
    SIM_OR = 5 << 8,
    SIM_XOR = 6 << 8,
    SIM_MIN = 7 << 8,
    SIM_MAX = 8 << 8,
    SIM_PRODUCT = 9 << 8,
    SIM_ALL = 10 << 8, /* waits and tests on arrays */
    SIM_ANY = 11 << 8,
    SIM_SOME = 12 << 8,

    SIM_NONBLOCKING = 1 << 12, /* an `_nbi` routine, or a test rather than a wait */
    SIM_VECTOR = 1 << 13,      /* a wait with one value an element */
    SIM_INCLUSIVE = 1 << 14,   /* a reduction that is a scan */
    SIM_EXCLUSIVE = 1 << 15,
    SIM_PLACED = 1 << 16,   /* a lock that is only its home's word: 0, or its holder plus one */
    SIM_BY_VALUE = 1 << 17, /* a put whose source is a value and not a buffer: shmem_TYPE_p */
    SIM_SIGNAL = 1 << 18,   /* an atomic that is a shmem_signal_ routine */
};

/* These equal SHMEM_CMP_*. */
enum sim_comparison {
    SIM_EQ = 1,
    SIM_NE,
    SIM_GT,
    SIM_GE,
    SIM_LT,
    SIM_LE
};

/* A team's or context's handle is `serial << SIM_HANDLE_SLOT_BITS | the team's slot`. */
enum {
    SIM_HANDLE_SLOT_BITS = 10,
    SIM_HANDLE_INVALID = 0,
    SIM_TEAM_WORLD = 1,
    SIM_TEAM_SHARED = 2,
    SIM_CTX_DEFAULT = 1,
    SIM_CTX_LIBRARY = 0, /* at the port: the library's own traffic, which is never delayed */
};

enum {
    SIM_CTX_PRIVATE = 2,         /* SHMEM_CTX_PRIVATE */
    SIM_CTX_NOSTORE = 4,         /* SHMEM_CTX_NOSTORE */
    SIM_SYNC_BYTES = 24,         /* of a pSync, all zero between calls; it needs 4-byte alignment */
    SIM_SYNC_ELEMENTS = 8,       /* SHMEM_SYNC_SIZE */
    SIM_LEAST_WORK_ELEMENTS = 8, /* SHMEM_REDUCE_MIN_WRKDATA_SIZE */
};

/* These equal SHMEM_THREAD_*. */
enum sim_thread_level {
    SIM_THREAD_SINGLE,
    SIM_THREAD_FUNNELED,
    SIM_THREAD_SERIALIZED,
    SIM_THREAD_MULTIPLE
};

/* World PEs start, start + stride, ...: a team or an active set. */
struct sim_set {
    int32_t start, stride, size;
};

/* Each comment names the fields of struct sim_event that the kind uses. */
enum sim_event_kind {
    SIM_EVENT_INIT,        /* open_inits: before this one; result: the thread level */
    SIM_EVENT_FINALIZE,    /* open_inits: after this one, so 0 in the last */
    SIM_EVENT_QUERY,       /* a local question that needs only an initialized library */
    SIM_EVENT_POINTER,     /* shmem_ptr: team, dest, pe; result: the pointer */
    SIM_EVENT_GLOBAL_EXIT, /* never ends */
    SIM_EVENT_ALLOCATE,    /* allocation; result: the block */
    SIM_EVENT_REALLOCATE,  /* dest, allocation; result: the block */
    SIM_EVENT_FREE,        /* dest */
    SIM_EVENT_TEAM_QUERY,  /* team, which may be SIM_HANDLE_INVALID */
    SIM_EVENT_TEAM_SPLIT,  /* team: the parent; split */
    SIM_EVENT_TEAM_DESTROY,
    SIM_EVENT_CTX_CREATE, /* team, ctx_options; result: the context */
    SIM_EVENT_CTX_QUERY,  /* ctx, which may be SIM_HANDLE_INVALID */
    SIM_EVENT_CTX_DESTROY,
    SIM_EVENT_PUT,    /* `blocks` runs of `count` elements, strides apart; maybe a signal */
    SIM_EVENT_GET,    /* likewise */
    SIM_EVENT_ATOMIC, /* dest; source: the operands; `fetched`, or null */
    SIM_EVENT_WAIT,   /* dest: `count` variables; source: the values; comparison; wait.
                         A test if SIM_NONBLOCKING. result: what osh_wait or osh_wait_many returns */
    SIM_EVENT_FENCE,
    SIM_EVENT_QUIET,     /* quiet */
    SIM_EVENT_SET_LOCK,  /* dest; pe: its home */
    SIM_EVENT_TEST_LOCK, /* result: 0 if taken */
    SIM_EVENT_CLEAR_LOCK,
    SIM_EVENT_BARRIER, /* collectives: `team`, or SIM_HANDLE_INVALID and `psync` */
    SIM_EVENT_SYNC,
    SIM_EVENT_BROADCAST, /* pe: the root */
    SIM_EVENT_COLLECT,
    SIM_EVENT_FCOLLECT,
    SIM_EVENT_ALLTOALL, /* strides: 1 unless alltoalls */
    SIM_EVENT_REDUCE,   /* scans too */
};

/*
 * The fields that a kind does not use are zero, but of a union, read only the kind's own
 * member. The routine's name and the call site are in sim_call.
 */
struct sim_event {
    enum sim_event_kind kind;
    sim_flags flags;
    uintptr_t ctx, team;
    struct sim_set set; /* of the team or context, as given if an active set; size 0 if invalid */
    uint64_t set_key;   /* with `set`, identifies a collective's group on every PE */
    int pe;             /* as the caller gave it: a number within `set` */
    int comparison;
    const void *dest, *source;
    union {
        size_t count;      /* of elements */
        size_t open_inits; /* a wait record keeps either as its `count` */
    };
    const void *psync;
    union {
        /* For the kinds that move data. It is the largest and first, so initializers zero it. */
        struct {
            size_t blocks;
            ptrdiff_t dest_stride, source_stride; /* in elements */
            const void *fetched;
            const uint64_t *signal;
            int signal_op; /* SIM_SET or SIM_ADD; anything else was not a valid operator */
        };
        long ctx_options;
        struct {
            size_t count, size; /* the block has their product */
            size_t alignment;   /* 0 for the default */
        } allocation;
        struct {
            struct sim_set triplet; /* of a strided split, which makes one team */
            int xrange;             /* of a 2D split, which makes two */
            const uintptr_t *teams;
            size_t team_count;
        } split;
        struct {
            const int *status;     /* may be null */
            const size_t *indices; /* with SIM_SOME */
        } wait;
        struct {
            const int *pes; /* null for every PE */
            size_t count;
        } quiet;
    };
    uintptr_t result; /* set when the call ends */
};

static inline size_t sim_element_size(sim_flags flags)
{
    return flags & SIM_SIZE_MASK;
}

/* What an atomic makes of the `old` value. */
static inline uint64_t sim_atomic_result(sim_flags flags, uint64_t old, uint64_t value,
                                         uint64_t condition)
{
    const sim_flags operation = flags & SIM_OP_MASK;
    if (operation == SIM_ADD)
        return old + value;
    if (operation == SIM_AND)
        return old & value;
    if (operation == SIM_OR)
        return old | value;
    if (operation == SIM_XOR)
        return old ^ value;
    if (operation == SIM_SET || (operation == SIM_COMPARE_SWAP && old == condition))
        return value;
    return old;
}

static inline int sim_set_member(const struct sim_set *set, int rank)
{
    return set->start + rank * set->stride;
}

/* Whether a call of this kind may synchronize the members of its `set`. */
static inline int sim_event_is_collective(unsigned kind)
{
    return kind <= SIM_EVENT_FINALIZE || (kind >= SIM_EVENT_ALLOCATE && kind <= SIM_EVENT_FREE) ||
           kind == SIM_EVENT_TEAM_SPLIT || kind == SIM_EVENT_TEAM_DESTROY ||
           kind >= SIM_EVENT_BARRIER;
}

#endif
