#include "sim/sync/wait_record.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "sim/memory/address.h"
#include "sim/memory/blocks.h"
#include "sim/pe/call.h"
#include "sim/pe/finding.h"
#include "sim/pe/singleton.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

static int32_t this_thread(void)
{
    static SIM_THREAD_LOCAL int32_t thread;
    if (thread == 0)
        thread = gettid();
    return thread;
}

static void copy_name(char to[SIM_NAME_BYTES], const char *from)
{
    const size_t length = from ? strnlen(from, SIM_NAME_BYTES - 1) : 0;
    if (length > 0)
        memcpy(to, from, length);
    to[length] = '\0';
}

static void describe(struct sim_wait_record *record, const struct sim_event *event)
{
    const bool has_value = event->kind == SIM_EVENT_WAIT && event->count > 0;
    record->kind = event->kind;
    record->flags = event->flags;
    record->set = event->set;
    record->set_key = event->set_key;
    record->pe = event->pe;
    record->comparison = event->comparison;
    record->address = (uintptr_t)event->dest;
    record->offset = sim_offset_of(event->dest);
    record->count = event->count;
    record->value = has_value ? sim_load_scalar(event->source, sim_element_size(event->flags)) : 0;

    struct sim_block block;
    record->in_heap =
        sim_region_has(&sim_self.heap, event->dest) && sim_blocks_find(event->dest, &block);
    if (record->in_heap) {
        record->block_address = block.address;
        record->block_site = (uintptr_t)block.allocated_at;
        copy_name(record->block_name, block.name);
    }
}

struct sim_wait_record *sim_wait_record_publish(const struct sim_eventcount *eventcount)
{
    /* An atomic with no event waits only for a lock word. */
    static const struct sim_event unknown = {.kind = SIM_EVENT_ATOMIC};
    for (uint32_t i = 0; i < sim_self.segment.header->thread_records; i++) {
        struct sim_wait_record *const record =
            &sim_thread_record(&sim_self.segment, sim_self.slot, i)->wait;
        if (!sim_replace(&record->state, SIM_WAIT_FREE, SIM_WAIT_FILLING))
            continue;
        /* Both pair with the reader, copy_record in host/tools/report. A serial is never 0. */
        sim_store(&record->serial, record->serial % UINT32_MAX + 1);
        __atomic_thread_fence(__ATOMIC_RELEASE);
        record->answered = sim_load(&sim_self.assignment->probe);
        record->thread = this_thread();
        record->eventcount_at = (uintptr_t)eventcount - (uintptr_t)sim_self.segment.header;
        record->site = (uintptr_t)sim_call_site();
        copy_name(record->routine, sim_call_routine());
        describe(record, sim_call.event ? sim_call.event : &unknown);
        sim_store(&record->state, SIM_WAIT_PUBLISHED);
        return record;
    }
    sim_finding(
        SIM_FINDING_WAITING_THREADS,
        "more than %u threads of PE %d wait at once: while they do, no deadlock is detected",
        sim_self.segment.header->thread_records, sim_self.pe);
    return NULL;
}

/* Its handler might write what the thread waits for. */
static bool expects_alarm(void)
{
    struct itimerval timer;
    struct sigaction action;
    return getitimer(ITIMER_REAL, &timer) == 0 && timerisset(&timer.it_value) &&
           sigaction(SIGALRM, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

/* A thread that was cancelled while it read /proc would leave its record behind. */
static bool expects_posix_timer(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const bool expects = sim_proc_has_handled_timer(SIM_PROC_SELF, SIM_OWN_TIMER_SIGNALS);
    pthread_setcancelstate(cancel_state, NULL);
    return expects;
}

bool sim_wait_record_may_answer(const struct sim_wait_record *record, uint32_t probe)
{
    return record && record->answered != probe && !expects_alarm() && !expects_posix_timer();
}

void sim_wait_record_answer(struct sim_wait_record *record, uint32_t probe, uint32_t last_nap_us)
{
    enum {
        LONG_NAP_US = 10000
    };
    if (record)
        sim_store(&record->answered, probe);
    if (!sim_self.daemon_pid && last_nap_us >= LONG_NAP_US)
        sim_singleton_watch();
}

void sim_wait_record_withdraw(struct sim_wait_record *record)
{
    if (record)
        sim_store(&record->state, SIM_WAIT_FREE);
}
