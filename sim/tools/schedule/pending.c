#include "sim/tools/schedule/pending.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sim/memory/access.h"
#include "sim/pe/report.h"
#include "sim/token/run_token.h"
#include "sim/util/size.h"

enum {
    FULL_COUNT = 192,
    CAPACITY = 256,
    FULL_BYTES = 16 << 20,
    INDIVISIBLE_BYTES = 8,
    PIECE_GROWTH = 8,
};

struct operation {
    struct sim_access access;
    void (*task)(const void *job); /* null for a transfer */
    uint64_t call, fence;          /* the first fence after it, or 0 */
    size_t copied_bytes;
    size_t elements; /* of a strided put; otherwise 1 */
    ptrdiff_t step;  /* between them at the target, in bytes */
    _Alignas(8) uint8_t copy[];
};

static struct operation *operations[CAPACITY]; /* in the order of issue */
static size_t count, copied_bytes;
static uint64_t calls;
static SIM_THREAD_LOCAL uint64_t this_call;
static SIM_THREAD_LOCAL bool has_all_elements;            /* of this call */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* the watchdog delivers too */

static bool is_get(const struct operation *operation)
{
    return !operation->task && operation->access.kind == SIM_ACCESS_GET;
}

/* Its `offset` is its address. */
static void land_store(const struct sim_access *store)
{
    sim_move((void *)(uintptr_t)store->offset, store->local, store->bytes);
    if (store->pe < sim_self.pes)
        sim_announce_write(sim_core_of(store->pe), store->offset % (1U << sim_self.window_bits),
                           store->bytes);
}

static void land_elements(const struct operation *operation)
{
    const struct sim_access *const put = &operation->access;
    const ptrdiff_t step = operation->step, last = step * (ptrdiff_t)(operation->elements - 1);
    const uint8_t *from = operation->copy;
    uint8_t *to = sim_address(put->pe, put->offset);
    for (size_t left = operation->elements, bytes = put->bytes; left > 0;
         left--, to += step, from += bytes)
        sim_move(to, from, bytes);
    sim_announce_write(sim_core_of(put->pe), put->offset + (uint64_t)(last < 0 ? last : 0),
                       (size_t)(last < 0 ? -last : last) + put->bytes);
}

static void deliver(size_t index, bool with_gets)
{
    struct operation *const operation = operations[index];
    memmove(&operations[index], &operations[index + 1],
            (count - index - 1) * sizeof(struct operation *));
    sim_call.delivering = true;
    if (operation->task)
        operation->task(operation->copy);
    else if (operation->access.ctx == SIM_CTX_STORES)
        land_store(&operation->access);
    else if (operation->elements > 1)
        land_elements(operation);
    else if (with_gets || !is_get(operation))
        sim_perform(&operation->access);
    sim_call.delivering = false;
    sim_scheduler_note_change(sim_scheduler);
    copied_bytes -= operation->copied_bytes;
    free(operation);
    __atomic_store_n(&count, count - 1, __ATOMIC_RELEASE);
}

/* It has room for `elements` of `bytes`, and gets the first. */
static struct operation *create(const struct sim_access *access, const void *data, size_t bytes,
                                size_t elements)
{
    struct operation *const operation = malloc(size_add(sizeof *operation, elements * bytes));
    if (!operation)
        sim_fail(SIM_EXIT_FAILURE, "out of memory for a put of %zu bytes under --seed", bytes);
    *operation = (struct operation){.access = *access,
                                    .call = this_call,
                                    .copied_bytes = elements * bytes,
                                    .elements = elements};
    if (bytes > 0)
        operation->access.local = memcpy(operation->copy, data, bytes);
    return operation;
}

static void issue(struct operation *operation)
{
    pthread_mutex_lock(&mutex);
    if (count == CAPACITY)
        deliver(0, true);
    operations[count] = operation;
    copied_bytes += operation->copied_bytes;
    __atomic_store_n(&count, count + 1, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&mutex);
}

void sim_pending_next_call(void)
{
    this_call = ++calls;
    has_all_elements = false;
}

static void add_piece(struct sim_access piece, size_t begin, size_t end, bool nonblocking)
{
    piece.offset += begin;
    piece.local = (uint8_t *)piece.local + begin;
    piece.bytes = end - begin;
    issue(create(&piece, piece.local, nonblocking ? 0 : piece.bytes, 1));
}

/* A strided put is taken whole at its first element. It goes in pieces, each longer than the last.
 */
static void add_elements(struct sim_access element, const struct sim_event *put)
{
    const size_t size = sim_element_size(put->flags), bytes = element.bytes;
    const ptrdiff_t step = (ptrdiff_t)((size_t)put->dest_stride * size),
                    source_step = (ptrdiff_t)((size_t)put->source_stride * size);
    const uint8_t *from = element.local;
    for (size_t done = 0, length; done < put->blocks; done += length) {
        length = 1 + (done ? sim_scheduler_draw(sim_scheduler, PIECE_GROWTH * done) : 0);
        length = size_min(length, put->blocks - done);
        struct operation *const piece = create(&element, from, bytes, length);
        piece->step = step;
        for (size_t i = 0; i < length; i++, from += source_step)
            sim_move(piece->copy + i * bytes, from, bytes);
        element.offset += (uint64_t)(step * (ptrdiff_t)length);
        issue(piece);
    }
    has_all_elements = true;
}

/* In two pieces, as nothing says that the end of a transfer arrives last. */
void sim_pending_add_transfer(const struct sim_access *access, bool nonblocking)
{
    const size_t lead = INDIVISIBLE_BYTES - access->offset % INDIVISIBLE_BYTES;
    size_t cut = 0;
    if (!nonblocking && access->bytes <= INDIVISIBLE_BYTES && sim_call.event->blocks > 1) {
        if (!has_all_elements)
            add_elements(*access, sim_call.event);
        return;
    }
    if (access->bytes > size_max(lead, INDIVISIBLE_BYTES)) {
        const size_t cuts = 1 + (access->bytes - lead - 1) / INDIVISIBLE_BYTES;
        cut = lead + (size_t)sim_scheduler_draw(sim_scheduler, size_min(cuts, UINT32_MAX)) *
                         INDIVISIBLE_BYTES;
        add_piece(*access, 0, cut, nonblocking);
    }
    add_piece(*access, cut, access->bytes, nonblocking);
}

void sim_pending_add_task(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                          size_t job_bytes)
{
    struct operation *const operation =
        create(&(struct sim_access){.ctx = ctx, .pe = pe}, job, job_bytes, 1);
    operation->task = task;
    issue(operation);
}

void sim_pending_add_store(int target, void *address, const void *data, size_t bytes)
{
    const struct sim_access store = {
        .ctx = SIM_CTX_STORES, .pe = target, .offset = (uintptr_t)address, .bytes = bytes};
    issue(create(&store, data, bytes, 1));
}

void sim_pending_fence(uintptr_t ctx)
{
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++)
        if (operations[i]->access.ctx == ctx && !operations[i]->fence && !is_get(operations[i]))
            operations[i]->fence = this_call;
    pthread_mutex_unlock(&mutex);
}

size_t sim_pending_count(void)
{
    return __atomic_load_n(&count, __ATOMIC_ACQUIRE);
}

bool sim_pending_is_full(void)
{
    return count >= FULL_COUNT || copied_bytes > FULL_BYTES;
}

static bool matches(const struct operation *operation, struct sim_pending_filter filter)
{
    return (filter.ctx == SIM_HANDLE_INVALID || operation->access.ctx == filter.ctx) &&
           (filter.pe < 0 || operation->access.pe == filter.pe) &&
           (!filter.fenced || operation->fence);
}

bool sim_pending_has(struct sim_pending_filter filter)
{
    return sim_pending_exceeds(filter, 0);
}

bool sim_pending_exceeds(struct sim_pending_filter filter, size_t bytes)
{
    size_t found = 0;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count && found <= bytes; i++)
        if (matches(operations[i], filter))
            found += size_max(operations[i]->access.bytes * operations[i]->elements, 1);
    pthread_mutex_unlock(&mutex);
    return found > bytes;
}

static bool must_precede(const struct operation *earlier, const struct operation *later)
{
    if (earlier->access.pe != later->access.pe || is_get(later))
        return false;
    if (earlier->access.ctx == SIM_CTX_STORES || later->access.ctx == SIM_CTX_STORES)
        return !is_get(earlier);
    if (earlier->access.ctx != later->access.ctx)
        return false;
    const bool is_its_signal = later->task && later->call == earlier->call;
    return is_its_signal || (earlier->fence && earlier->fence < later->call);
}

/* Picks the newest half of the time, as that is furthest from the order of issue. */
static size_t choose(struct sim_pending_filter filter)
{
    size_t matching[CAPACITY], found = 0;
    for (size_t i = 0; i < count; i++)
        if (matches(operations[i], filter))
            matching[found++] = i;
    if (found == 0)
        return CAPACITY;
    size_t chosen = matching[size_min(sim_scheduler_draw(sim_scheduler, 2 * found), found - 1)];
    for (size_t earlier = chosen; earlier-- > 0;)
        if (must_precede(operations[earlier], operations[chosen]))
            chosen = earlier;
    return chosen;
}

int sim_pending_deliver_one(struct sim_pending_filter filter)
{
    if (sim_pending_count() == 0)
        return -1;
    pthread_mutex_lock(&mutex);
    const size_t chosen = choose(filter);
    const int pe = chosen < CAPACITY ? operations[chosen]->access.pe : -1;
    if (chosen < CAPACITY)
        deliver(chosen, true);
    pthread_mutex_unlock(&mutex);
    return pe;
}

void sim_pending_deliver_all(bool with_gets)
{
    if (sim_pending_count() == 0)
        return;
    pthread_mutex_lock(&mutex);
    while (count > 0)
        deliver(0, with_gets);
    pthread_mutex_unlock(&mutex);
}
