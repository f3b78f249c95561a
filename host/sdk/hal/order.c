#include "host/sdk/hal/order.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/segment/order/site.h"
#include "sim/util/atomic.h"

enum {
    KEPT_READS = 2 * SIM_CHIP_MOST_CORES,
    DELAY_US = 1000, /* to compute for this long is a way to wait */
};

/*
 * A read of more than a flag is a poll if the host repeats it, which shows only later. So the last
 * read at each address is kept, and judged at the end.
 */
static struct read {
    struct order_access access;
    uint64_t time, writes; /* the host's, when it read */
    order_clock known;
    bool is_poll;
} reads[KEPT_READS];
static size_t read_count;
static uint64_t writes;
static pid_t own_pid;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread struct rusage at_last_call;

static bool lock(void)
{
    return sim_order.tables && pthread_mutex_lock(&mutex) == 0;
}

/* A core learns that there is news of the host from its time. */
static void unlock(void)
{
    sim_order_stamp(true);
    pthread_mutex_unlock(&mutex);
}

/* A core with --race has appended the area by the time that it can be started. */
static void open_if_wanted(void)
{
    char error[SIM_ERROR_BYTES];
    pthread_mutex_lock(&mutex);
    if (!sim_order.tables && sim_order_exists(&hal_board.segment, hal_segment_descriptor())) {
        own_pid = getpid();
        if (sim_order_open(&hal_board.segment, hal_segment_descriptor, ORDER_HOST, error))
            sim_order_add_program();
        else
            fprintf(stderr, "epimesh: warning: --race does not see the host: %s\n", error);
    }
    pthread_mutex_unlock(&mutex);
}

static struct sim_string name(unsigned actor, int *pe)
{
    *pe = -1;
    return actor == ORDER_HOST
               ? sim_format("the host")
               : sim_format("core 0x%03x", SIM_CHIP_FIRST_ID + order_slot_of(actor));
}

static void report(const struct order_access *first, const struct order_access *second)
{
    /* One large access meets the same line at every word. */
    struct order_access anywhere = *second;
    anywhere.address = 0;
    if (sim_order_is_recent(first, &anywhere))
        return;
    char text[SIM_REPORT_BYTES];
    sim_order_describe(
        text, first, second, name,
        "nothing orders them: the host must first wait for a flag that the core sets");
    struct host_draft request = {0};
    host_draft_add(&request, "race");
    host_draft_add(&request, text);
    if (sim_order_finding(first, second) == SIM_FINDING_POLLING)
        host_draft_add(&request, "polling");
    hal_ask("--race", &request);
}

/* Follows the cores that have no program running, and the flags that it may have polled by pointer.
 */
static bool catch_up(void)
{
    const struct sim_header *const header = hal_board.segment.header;
    bool any_started = false;
    for (uint32_t core = 0; core < header->rows * header->cols; core++) {
        const uint32_t slot = sim_slot_at(header, core / header->cols, core % header->cols);
        const uint32_t state = sim_load(&hal_board.segment.cores[slot].state);
        const struct order_actor *const actor = order_actor(order_actor_of(slot));
        const bool is_started = state != SIM_CORE_EMPTY && state != SIM_CORE_LOADED;
        const union order_stamp next = {.time = order_load(&actor->time),
                                        .actor = order_actor_of(slot)};
        if (!is_started && !sim_order_follows(next))
            sim_order_acquire_actor(next.actor);
        sim_order_acquire((union order_stamp){order_load(&actor->flag_in_dram.bits)});
        any_started |= is_started;
    }
    return any_started;
}

static struct order_access access_of(const struct hal_access *call, bool stores)
{
    return (struct order_access){.address = call->address,
                                 .bytes = (uint32_t)call->bytes,
                                 .actor = ORDER_HOST,
                                 .stores = stores,
                                 .is_volatile = call->bytes <= ORDER_FLAG_BYTES,
                                 .site = sim_order_site(call->site, NULL, call->caller)};
}

static int64_t microseconds(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000 * 1000 + time.tv_usec;
}

/* A host that has blocked, or computed for long, has given the cores time just as a sleep does. */
static void follow_if_delayed(void)
{
    struct rusage now;
    getrusage(RUSAGE_THREAD, &now);
    if (now.ru_nvcsw != at_last_call.ru_nvcsw ||
        microseconds(now.ru_utime) - microseconds(at_last_call.ru_utime) >= DELAY_US)
        sim_order_acquire_all();
}

static void note_call(void)
{
    getrusage(RUSAGE_THREAD, &at_last_call);
}

void hal_order_before_store(const struct hal_access *write)
{
    if (!lock())
        return;
    writes++;
    follow_if_delayed();
    const struct order_access access = access_of(write, true);
    if (catch_up()) /* or else their start will order it */
        sim_order_touch(&access, report);
    note_call();
    unlock();
}

static struct read *place_for(uint32_t address)
{
    for (size_t i = 0; i < KEPT_READS; i++)
        if (reads[i].access.address == address)
            return &reads[i];
    return &reads[read_count++ % KEPT_READS];
}

static bool sees_a_flag(const struct order_access *access)
{
    for (uint32_t at = access->address, site; at - access->address < access->bytes; at++) {
        const union order_stamp store = sim_order_last_store(at, &site);
        if (store.is_volatile && !sim_order_follows(store))
            return true;
    }
    return false;
}

/* No more than a flag from each core is new, as when a host looks at all their `done` words. */
static bool gathers_flags(const struct order_access *access)
{
    uint8_t bytes_by[ORDER_ACTORS] = {0};
    for (uint32_t at = access->address, site; at - access->address < access->bytes; at++) {
        const union order_stamp store = sim_order_last_store(at, &site);
        if (!sim_order_follows(store) && ++bytes_by[store.actor % ORDER_ACTORS] > ORDER_FLAG_BYTES)
            return false;
    }
    return true;
}

static void keep(const struct order_access *access)
{
    struct read *const read = place_for(access->address);
    const bool sees_flag = sees_a_flag(access);
    if (gathers_flags(access)) /* then only a store that is yet to come shows it to be early */
        sim_order_see(access->address, access->bytes, false);
    const union order_stamp now = sim_order_stamp(true);
    const bool is_repeated = read->access.address == access->address && read->writes == writes;
    *read = (struct read){*access, now.time, writes, .is_poll = is_repeated || sees_flag};
    memcpy(read->known, sim_order_clock_of(now), sizeof read->known);
}

void hal_order_before_read(void)
{
    if (!lock())
        return;
    follow_if_delayed();
    unlock();
}

void hal_order_after_read(const struct hal_access *read)
{
    if (!lock())
        return;
    const struct order_access access = access_of(read, false);
    if (catch_up()) {
        if (!access.is_volatile)
            keep(&access);
        sim_order_see(access.address, access.bytes, false);
    }
    note_call();
    unlock();
}

void hal_order_before_signal(host_core_mask mask)
{
    open_if_wanted();
    if (!lock())
        return;
    writes++;
    follow_if_delayed();
    catch_up();
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        sim_order_release_to(order_actor_of(host_first_slot(rest)));
    unlock();
}

void hal_order_after_start(void)
{
    if (sim_order.tables)
        note_call();
}

void hal_order_after_look(host_core_mask mask)
{
    if (!lock())
        return;
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        sim_order_acquire_actor(order_actor_of(host_first_slot(rest)));
    unlock();
}

/* With no lock, as a signal handler may sleep. */
void hal_order_after_sleep(void)
{
    if (sim_order.tables)
        sim_order_acquire_all();
}

static void judge(const struct read *read)
{
    struct order_access part = read->access;
    part.bytes = 1;
    for (uint32_t site; part.address - read->access.address < read->access.bytes; part.address++) {
        const union order_stamp store = sim_order_last_store(part.address, &site);
        if (store.actor == ORDER_HOST || store.is_volatile ||
            store.time <= read->known[store.actor % ORDER_ACTORS] ||
            order_load(&sim_order_clock_of(store)[ORDER_HOST]) >= read->time)
            continue;
        report(&(struct order_access){part.address, 1, store.actor, true, .site = site}, &part);
        return;
    }
}

/* Also before the link is closed at exit, which a forked child leaves to its parent. */
__attribute__((destructor(102))) void hal_order_finish(void)
{
    if (getpid() != own_pid || !lock())
        return;
    for (size_t i = 0; i < KEPT_READS; i++)
        if (!reads[i].is_poll)
            judge(&reads[i]);
    memset(reads, 0, sizeof reads);
    unlock();
}
