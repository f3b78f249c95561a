/* The misuse checks. Each returns if all is well, or if the user goes on past what it found. */
#ifndef SIM_TOOLS_CHECK_CHECK_H
#define SIM_TOOLS_CHECK_CHECK_H

#include "sim/abi/event.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"

/* One argument of a call, and the memory that the call would touch through it. */
struct check_buffer {
    const char *name;
    const void *address;
    size_t count;     /* elements in a run; SIZE_MAX stands for any overflow */
    size_t runs;      /* 0 is as 1 */
    ptrdiff_t stride; /* in elements, from one run to the next */
    size_t size;      /* of an element */
    size_t alignment; /* 0 for none */
    bool written;
    bool is_work_array; /* work_arrays.c judges whether its variable is long enough */
    /* Says, for a report, how the call's arguments come to this length. May be null. */
    struct sim_string (*explain)(const struct check_buffer *buffer);
};

static inline size_t check_buffer_bytes(const struct check_buffer *buffer)
{
    const size_t skipped =
        buffer->runs > 1 ? size_multiply(buffer->runs - 1, (size_t)buffer->stride) : 0;
    return size_multiply(size_add(skipped, buffer->count), buffer->size);
}

/* What every target's compiler gives an element at least. */
static inline size_t check_alignment(sim_flags flags)
{
    const size_t size = sim_element_size(flags) >> ((flags & SIM_CLASS_MASK) == SIM_COMPLEX);
    /* i386 aligns 8-byte types to 4, but the chip does not; a 12-byte long double needs 4. */
    return size_min(size & -size, sizeof(uint64_t));
}

static inline const char *check_count_name(const struct sim_event *event)
{
    const bool scans = event->flags & (SIM_INCLUSIVE | SIM_EXCLUSIVE);
    return event->kind == SIM_EVENT_REDUCE && !scans ? "nreduce" : "nelems";
}

static inline bool check_overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    return a_bytes && b_bytes &&
           ((uintptr_t)a - (uintptr_t)b < b_bytes || (uintptr_t)b - (uintptr_t)a < a_bytes);
}

/* Where the last final shmem_finalize was called, or null. */
extern const void *check_finalized_at;

/* buffers.c. A buffer of no elements passes whatever its address. */
void check_symmetric(const struct check_buffer *buffer);
void check_local(const struct check_buffer *buffer);
/* The bytes from an address to the end of its block or variable; SIZE_MAX if that is not known. */
size_t check_room(const void *address);
void check_block_start(const void *address);
/* For an address in no live block: "is just past the end of ...". Empty if it is far from the heap.
 */
struct sim_string check_say_stray(const void *pointer);
struct sim_string check_say_count(const char *name, size_t count);
struct sim_string check_explain_count(const struct check_buffer *buffer);

/* foreign.c: "on the stack" and the like, for an address that is not symmetric, and the cure. */
struct sim_string check_say_foreign(const void *address);
struct sim_string check_say_cure(const void *address);

/* memcheck.c: AddressSanitizer keeps some frames off the real stack. */
bool sim_asan_says_stack(const void *address);

/* handles.c. SIM_HANDLE_INVALID passes these; check_require_* refuse it too. */
void check_team(const struct sim_event *event);
void check_context(const struct sim_event *event);
void check_require_team(const struct sim_event *event);
void check_require_context(const struct sim_event *event);
void check_team_destroy(const struct sim_event *event);
void check_context_destroy(const struct sim_event *event);
void check_note_context(const struct sim_event *event); /* when its creation ends */
void check_note_finalize(void);

/* transfers.c */
void check_transfer(const struct sim_event *event);
void check_atomic(const struct sim_event *event);
void check_wait(const struct sim_event *event);
void check_lock(const struct sim_event *event);
void check_quiet(const struct sim_event *event);
void check_strides(const struct sim_event *event, size_t least);

/* collectives.c */
void check_collective(const struct sim_event *event);
void check_collected(const struct sim_event *event, const void *source_address, size_t most,
                     size_t total);

/* work_arrays.c */
void check_psync(const struct sim_event *event);
void check_pwrk(const struct sim_event *event);
void check_note_psync(const struct sim_event *event); /* when any call ends */

/* threads.c */
void check_thread_begin(const struct sim_event *event);
void check_thread_end(const struct sim_event *event);
bool check_other_threads_may_call(void); /* and not be seen */

/* agreement.c: the members of a group must make the same call. Every begin has an end. */
void check_agreement_begin(const struct sim_event *event);
void check_agreement_end(void);

#endif
