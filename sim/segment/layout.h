/*
 * The shared segment, which the daemon and every core map:
 *
 *   | header | assignments | common | cores | control blocks | thread records | barrier pool |
 *   | bounce buffers | areas | windows |
 *
 * It holds offsets and fixed-width fields, never pointers, and is laid out alike for 32 and
 * 64-bit processes. The part before the areas is the control region.
 *
 * A PE is a program with bugs, and has this mapped. Whoever else reads it copies each value once,
 * and bounds the copy before using it.
 */
#ifndef SIM_SEGMENT_LAYOUT_H
#define SIM_SEGMENT_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#include "sim/abi/event.h"
#include "sim/abi/findings.h"
#include "sim/abi/limits.h"

#define SIM_MAGIC UINT64_C(0x004853454d495045) /* "EPIMESH" */

typedef uint64_t sim_u64 __attribute__((aligned(8)));

enum {
    SIM_VERSION = 4,
    SIM_CACHE_LINE = 64,
    SIM_THREAD_RECORDS = 1024,     /* of each core */
    SIM_EXACT_THREAD_RECORDS = 64, /* a 32-bit process has less room */
    SIM_SIGNATURE_TERMS = 7,
    SIM_BARRIERS = 1 << 16,
    SIM_BOUNCE_BUFFERS = 128,
    SIM_BOUNCE_BUFFER_BYTES = 16384,
    SIM_REPORT_BYTES = 4096,
    SIM_CONTROL_BYTES = 32768,
    SIM_LOCK_WORDS = 16,
    SIM_EXPOSED_RANGES = 16,
    SIM_EXPOSED_BYTES = 1024,
};

enum sim_map {
    SIM_MAP_WIDE,
    SIM_MAP_EXACT
};

/* Sparse regions that are mapped only by those who use them. */
enum sim_area_id {
    SIM_AREA_DRAM,
    SIM_AREA_SCHEDULE,
    SIM_AREA_RACE,
    SIM_AREA_PROFILE,
    SIM_AREAS
};

struct sim_area {
    sim_u64 at, bytes;
};

/*
 * The geometry. Only the segment's creator writes it, and each process works from a private copy.
 * A core's slot is `row << col_bits | col`; its window is `slot << window_bits` past the first.
 */
struct sim_header {
    sim_u64 magic;
    uint32_t version;
    uint32_t map; /* enum sim_map */
    uint32_t rows, cols, col_bits, window_bits;
    uint32_t cpus;           /* how many cores can run at once, by affinity and quota */
    uint32_t time_shared;    /* a CPU quota, not affinity, sets `cpus` */
    uint32_t thread_records; /* of each core */
    int32_t creator;         /* its pid; the process of every core descends from it */
    sim_u64 heap_bytes;      /* wide map: a window is the heap, then the globals */
    sim_u64 assignments_at, common_at, cores_at, control_blocks_at, thread_records_at;
    sim_u64 barrier_pool_at, bounce_buffers_at, control_bytes;
    struct sim_area areas[SIM_AREAS];
    sim_u64 windows_at;
    sim_u64 checksum; /* of all the above */
};

enum sim_windows_state {
    SIM_WINDOWS_PLANNED,
    SIM_WINDOWS_CHANGING,
    SIM_WINDOWS_SETTLED
};

/* What any PE may write, and is no one core's. */
struct sim_common {
    /* Wide map: the first core to attach replaces the header's sizes. */
    uint32_t windows_state; /* enum sim_windows_state */
    uint32_t window_bits;
    sim_u64 heap_bytes, windows_at;
    /* See sim/memory/heap_growth.c: the most that any PE's environment asks for in shmem_init. */
    sim_u64 wanted_heap_bytes;
    sim_u64 heap_address; /* in the first process to map its heap */
    uint32_t barriers_used;
    uint32_t unmovable_pe; /* 1 + a PE whose window cannot move, so that no heap can grow */
    /* The ranges that begin at one PE's latest arguments to shmem_ptr, as offsets in a window. */
    sim_u64 exposed_ends[SIM_EXPOSED_RANGES];
    uint32_t exposing_pe; /* + 1; the first to call it */
};

/* See eventcount.h. It costs a notifier one load unless somebody sleeps on it. */
struct sim_eventcount {
    uint32_t epoch, has_waiters;
};

/* The central barrier of one team or active set; see sim/sync/barrier.c. */
struct sim_barrier {
    _Alignas(SIM_CACHE_LINE) uint32_t counter, interruptible_counter; /* round and arrivals */
    uint32_t delegated; /* the first member is to be the worker */
    struct sim_eventcount released, delegate_needed;
    _Alignas(SIM_CACHE_LINE) sim_u64 agreement; /* see sim/tools/check/agreement.c */
    sim_u64 key;
    struct sim_set set;
    uint32_t users; /* at 0, the entry may be given to another group */
    uint32_t next;  /* index + 1 of the next entry of the same first member */
};

/* For a short broadcast's data. The world's barrier and the pool's first entries have one each. */
struct sim_bounce_buffer {
    uint8_t halves[2][SIM_BOUNCE_BUFFER_BYTES];
};

enum sim_core_state {
    SIM_CORE_EMPTY,
    SIM_CORE_LOADED, /* its window is filled, and it holds at the start gate */
    SIM_CORE_RUNNING,
    SIM_CORE_EXITED, /* set by the daemon; the window stays readable */
};

enum sim_option {
    SIM_OPTION_CHECKS = 1 << 0,
    SIM_OPTION_SEED = 1 << 1,
    SIM_OPTION_PROFILE = 1 << 2,
    SIM_OPTION_DEBUG = 1 << 3, /* hold before main until a debugger attaches */
    SIM_OPTION_WARM = 1 << 4,  /* exact map: the program runs again, over the memory that it left */
    SIM_OPTION_NO_POINTERS = 1 << 5, /* shmem_ptr is null for other PEs */
};

/* The cores that run one job. PEs number them row by row; the last row may be partial. */
struct sim_workgroup {
    uint32_t first_slot, rows, cols, pes;
};

/* What the daemon tells a core. Everybody else maps it read-only. */
struct sim_assignment {
    struct sim_workgroup workgroup;
    uint32_t options;                  /* enum sim_option */
    uint32_t probe;                    /* raised to have every sleeper test again and answer */
    uint8_t levels[SIM_MOST_FINDINGS]; /* enum sim_level, by enum sim_finding */
};

enum sim_abort_reason {
    SIM_ABORT_NONE,
    SIM_ABORT_GLOBAL_EXIT, /* shmem_global_exit: the core exits by itself; end the others */
    SIM_ABORT_REPORT,      /* its control block holds a report; it stays alive until it is ended */
};

/* A core's hot words. These sit together, so that reaching them all costs few page tables. */
struct sim_core {
    /* Striped by address: CPUs would fight over one line at every atomic on this core. */
    struct {
        _Alignas(SIM_CACHE_LINE) uint32_t holder; /* TESTSET's target: 0, or a PE + 1 */
    } lock_words[SIM_LOCK_WORDS];

    _Alignas(SIM_CACHE_LINE) struct sim_eventcount
        eventcount;                 /* notified by library writes to this core */
    sim_u64 watch_begin, watch_end; /* the offsets that its sleepers care about */
    uint32_t writes_to_count;       /* set by the daemon; each such write takes one off */

    _Alignas(SIM_CACHE_LINE) uint32_t gate; /* nonzero lets main start */
    uint32_t state;                         /* enum sim_core_state */
    int32_t pid; /* of the process that attached, which may be behind a wrapper; only a claim */
    uint32_t was_debugged; /* the debugger that SIM_OPTION_DEBUG waits for has come */
    sim_u64 program;       /* tells its executable from another */
    sim_u64 journal;       /* the address of its struct sim_journal, in its process */
    uint32_t abort_reason; /* enum sim_abort_reason, stored after abort_status */
    int32_t abort_status;
    uint32_t question; /* enum sim_question */
    uint32_t barriers_lock, first_barrier;
    uint32_t library_thread;         /* the id of one that is not the program's, or 0 */
    struct sim_eventcount run_token; /* under --seed, notified when it may run */

    /* Used in the workgroup's first core only. */
    uint32_t cause;          /* slot + 1 of the first core to set an abort reason */
    uint32_t raw_stores;     /* someone may store without notifying, so sleepers must poll */
    uint32_t page_tables_kb; /* how much of the job's budget for page tables is spent */
    uint32_t programs_differ;
    sim_u64 first_program;      /* that of the first core to attach */
    uint32_t sized_allocations; /* see sim/tools/check/agreement.c */
    sim_u64 largest_allocation;
    struct sim_barrier world, finalize;
};

enum sim_wait_state {
    SIM_WAIT_FREE,
    SIM_WAIT_FILLING,
    SIM_WAIT_PUBLISHED
};

/* What one thread is asleep for; see sim/sync/wait_record.h. Addresses are its own process's. */
struct sim_wait_record {
    uint32_t state;    /* enum sim_wait_state */
    uint32_t serial;   /* differs from one wait to the next */
    uint32_t answered; /* the last probe after which the thread still had to wait */
    int32_t thread;
    sim_u64 eventcount_at; /* the offset in the segment of what it sleeps on */
    sim_u64 site;          /* the return address of the user's call */
    char routine[SIM_NAME_BYTES];

    uint32_t kind, flags; /* from the call's event */
    struct sim_set set;
    int32_t pe, comparison;
    uint32_t in_heap; /* `address` lies in the heap block below */
    sim_u64 set_key, address, offset, count, value;
    sim_u64 block_address, block_site;
    char block_name[SIM_NAME_BYTES];
};

/* A seqlock: the state goes through these in order, then on to the next multiple of USE. */
enum {
    SIM_SIGNATURE_FREE,
    SIM_SIGNATURE_FILLING,
    SIM_SIGNATURE_PUBLISHED,
    SIM_SIGNATURE_USE = 4
};

/* The collective call that one thread is in; see sim/tools/check/signature.h. */
struct sim_signature {
    uint32_t state, round;
    struct sim_set set;
    sim_u64 key, site, routine_address;
    sim_u64 terms[SIM_SIGNATURE_TERMS];
    char routine[SIM_NAME_BYTES];
};

/*
 * A thread borrows its core's lowest free signature or wait record, so a reader can stop at the
 * first that was never used. All cores' first records sit together, then all their second ones.
 */
struct sim_thread_record {
    _Alignas(2 * SIM_CACHE_LINE) struct sim_signature signature;
    _Alignas(2 * SIM_CACHE_LINE) struct sim_wait_record wait;
};

/* A finding that a PE asks about; see enum sim_question. */
struct sim_finding_box {
    uint32_t finding; /* enum sim_finding */
    /* With GO_ON: the same holds for the same sites, while the first global is in this range. */
    sim_u64 settled_begin, settled_end;
    char text[SIM_REPORT_BYTES];
};

/* A core's cold state, sparse until it is used. */
struct sim_control_block {
    _Alignas(4096) uint8_t control[SIM_CONTROL_BYTES]; /* the library's own symmetric words */
    char report[SIM_REPORT_BYTES];
    uint32_t reported; /* 1 + the report's enum sim_finding, or 0 if it is no finding */
    /* For a program that runs by itself: its watcher's pid, and the status that it is to end with.
     */
    int32_t watcher, final_status;
    struct sim_finding_box asked;
};

#endif
