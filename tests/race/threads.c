/* Threads of PE 0, whose accesses and operations only their own synchronization can order. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <threads.h>

#include "cases.h"
#include "unseen.h"

static pthread_t worker;

static void start(void *(*work)(void *), void *argument)
{
    EXPECT_EQ(pthread_create(&worker, NULL, work, argument), 0);
}

/* The worker has got as far as its signal_unseen, and if `right` is known to have. */
static void await_worker(void)
{
    await_unseen();
    if (right)
        pthread_join(worker, NULL);
}

/* Ends what await_worker began. */
static void reap_worker(void)
{
    if (!right)
        pthread_join(worker, NULL);
}

static void *store(void *unused)
{
    data[0] = 1; /* RACE not_joined */
    signal_unseen();
    return unused;
}

CASE(not_joined) /* cure: PE 0 .*, thread 1, writes it: a store */
{
    if (me == 0) {
        start(store, NULL);
        await_worker();
    }
    shmem_barrier_all();
    if (me == 1)
        sink = shmem_long_g(data, 0); /* RACE */
}

static void *load_late(void *unused)
{
    await_unseen();
    sink = data[0]; /* RACE started_early */
    return unused;
}

/* The main thread's own load must not let the worker's pass. */
CASE(started_early) /* cure: nothing orders them */
{
    if (me == 1)
        shmem_long_p(data, 1, 0); /* RACE */
    if (me == 0 && !right)
        start(load_late, NULL);
    shmem_barrier_all();
    if (me != 0)
        return;
    sink = data[0];
    if (right)
        start(load_late, NULL);
    signal_unseen();
    pthread_join(worker, NULL);
}

static void *put(void *fences)
{
    shmem_long_p(data, 1, 1); /* RACE quiet_by_another RACE fence_by_another RACE flag_by_another */
    if (fences)
        shmem_fence();
    signal_unseen();
    return NULL;
}

CASE(quiet_by_another) /* cure: nothing orders them */
{
    if (me == 0) {
        start(put, NULL);
        await_worker();
    }
    shmem_barrier_all();
    if (me == 1)
        sink = data[0]; /* RACE */
    shmem_sync_all();
    if (me == 0)
        reap_worker();
}

CASE(fence_by_another) /* cure: missing shmem_fence on PE 0 */
{
    if (me == 0) {
        start(put, NULL);
        pthread_join(worker, NULL);
        fence_if_right();
        shmem_long_atomic_set(flags, 1, 1);
    } else if (me == 1) {
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
        sink = data[0]; /* RACE */
    }
}

CASE(flag_by_another) /* cure: nothing orders them */
{
    if (me == 0) {
        start(put, &worker);
        await_worker();
        shmem_long_atomic_set(flags, 1, 1);
        reap_worker();
    } else if (me == 1) {
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
        sink = data[0]; /* RACE */
    }
}

static void *quiet_then_load(void *buffer)
{
    await_unseen();
    if (right)
        shmem_quiet();
    sink = *(long *)buffer; /* RACE each_thread_quiets */
    return NULL;
}

CASE(each_thread_quiets) /* cure: a non-blocking operation owns its buffer */
{
    long buffer;
    if (me != 0)
        return;
    shmem_long_get_nbi(&buffer, data, 1, 1); /* RACE */
    start(quiet_then_load, &buffer);
    shmem_quiet();
    signal_unseen();
    pthread_join(worker, NULL);
}

static void *load_buffer(void *buffer)
{
    sink = *(long *)buffer; /* RACE buffer_in_use */
    signal_unseen();
    return NULL;
}

CASE(buffer_in_use) /* cure: nothing orders the two threads */
{
    if (me != 0)
        return;
    long *const buffer = calloc(1, sizeof *buffer);
    start(load_buffer, buffer);
    await_worker();
    shmem_long_get_nbi(buffer, data, 1, 1); /* RACE */
    shmem_quiet();
    reap_worker();
    free(buffer);
}

static void *get(void *unused)
{
    shmem_long_get(other, data, 1, 1); /* RACE result_of_another */
    signal_unseen();
    return unused;
}

CASE(result_of_another) /* cure: nothing orders the two threads */
{
    if (me != 0)
        return;
    start(get, NULL);
    await_worker();
    sink = other[0]; /* RACE */
    reap_worker();
}

/* Each pair passes order from the worker to the main thread. */
static struct objects {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    pthread_rwlock_t rwlock;
    pthread_spinlock_t spinlock;
    pthread_barrier_t barrier;
    pthread_once_t once;
    sem_t semaphore;
    mtx_t c11_mutex;
    atomic_int atomic;
    bool is_done;
    volatile bool flag;
} * objects;
static atomic_int symmetric_atomic;

enum way {
    MUTEX,
    CONDITION,
    RWLOCK,
    SPINLOCK,
    BARRIER,
    ONCE,
    SEMAPHORE,
    C11_MUTEX,
    ATOMIC,
    SYMMETRIC_ATOMIC,
    VOLATILE,
    WAYS
};

static void do_nothing(void)
{
}

static void meet(enum way way, bool is_worker)
{
    if (way == MUTEX || way == CONDITION) {
        pthread_mutex_lock(&objects->mutex);
        objects->is_done |= is_worker && way == CONDITION;
        pthread_cond_signal(&objects->condition);
        while (way == CONDITION && !objects->is_done)
            pthread_cond_wait(&objects->condition, &objects->mutex);
        pthread_mutex_unlock(&objects->mutex);
    } else if (way == RWLOCK) {
        (is_worker ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&objects->rwlock);
        pthread_rwlock_unlock(&objects->rwlock);
    } else if (way == SPINLOCK) {
        pthread_spin_lock(&objects->spinlock);
        pthread_spin_unlock(&objects->spinlock);
    } else if (way == BARRIER) {
        pthread_barrier_wait(&objects->barrier);
    } else if (way == ONCE) {
        pthread_once(&objects->once, do_nothing);
    } else if (way == SEMAPHORE) {
        (is_worker ? sem_post : sem_wait)(&objects->semaphore);
    } else if (way == C11_MUTEX) {
        mtx_lock(&objects->c11_mutex);
        mtx_unlock(&objects->c11_mutex);
    } else if (way == VOLATILE) {
        if (is_worker)
            objects->flag = true;
        while (!objects->flag)
            continue;
    } else {
        atomic_fetch_add(way == ATOMIC ? &objects->atomic : &symmetric_atomic, 1);
    }
}

static int store_and_meet(void *argument)
{
    const enum way way = (enum way)(uintptr_t)argument;
    data[way] = 1;                          /* RACE every_object */
    if (way == CONDITION || way == BARRIER) /* the main thread must come too */
        signal_unseen();
    meet(way, true);
    if (way != CONDITION && way != BARRIER)
        signal_unseen();
    return 0;
}

CASE(every_object) /* cure: nothing orders the two threads */
{
    objects = calloc(1, sizeof *objects);
    pthread_spin_init(&objects->spinlock, 0);
    pthread_barrier_init(&objects->barrier, NULL, 2);
    sem_init(&objects->semaphore, 0, 0);
    mtx_init(&objects->c11_mutex, mtx_plain);
    for (uintptr_t way = 0; me == 0 && way < WAYS; way++) {
        thrd_t thread;
        thrd_create(&thread, store_and_meet, (void *)way);
        await_unseen();
        if (right || way != WAYS - 1)
            meet((enum way)way, false);
        shmem_long_put(&data[way], &data[way], 1, 1); /* RACE */
        thrd_join(thread, NULL);
    }
    free(objects);
}

static void *count(void *unused)
{
    data[0]++; /* RACE slots_are_reused */
    signal_unseen();
    return unused;
}

CASE(slots_are_reused) /* cure: thread 1, writes it */
{
    for (int i = 0; me == 0 && i < 600; i++) {
        start(count, NULL);
        await_unseen();
        if (right || i < 599)
            pthread_join(worker, NULL);
    }
    shmem_barrier_all();
    if (me == 1)
        sink = shmem_long_g(data, 0); /* RACE */
}
