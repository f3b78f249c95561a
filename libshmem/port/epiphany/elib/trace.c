/* Each core writes a ring of its own: its share of the host's region. */
#include "libshmem/port/epiphany/chip.h"
#include "sim/chip/elib/include/e_lib.h"
#include "sim/chip/elib/include/e_trace.h"

struct entry {
    uint32_t time, event;
};

static volatile struct entry *ring;
static size_t capacity, next;

/* It calls nothing, so it has few registers to save. */
__attribute__((interrupt)) static void rewind_timer(void)
{
    __asm__ volatile("movts ctimer1, %0" : : "r"(UINT32_MAX));
}

int trace_init(void)
{
    e_memseg_t region;
    if (e_shm_attach(&region, "trace_buffer") != E_OK)
        return E_ERR;
    capacity = region.size / (size_t)chip_pe_count / sizeof *ring;
    ring = (struct entry *)region.ephy_base + (size_t)chip_pe * capacity;
    next = 0;
    e_ctimer_stop(E_CTIMER_1);
    e_ctimer_set(E_CTIMER_1, UINT32_MAX);
    e_irq_attach(E_TIMER1_INT, rewind_timer);
    e_irq_mask(E_TIMER1_INT, E_FALSE);
    e_irq_global_mask(E_FALSE);
    return E_OK;
}

int trace_start(void)
{
    e_ctimer_start(E_CTIMER_1, E_CTIMER_CLK);
    return E_OK;
}

int trace_start_wait_all(void)
{
    /* Twice, since an odd count of roll calls means that OpenSHMEM is initialized. */
    chip_roll_call();
    chip_roll_call();
    return trace_start();
}

int trace_write(unsigned severity, unsigned event, unsigned breakpoint, unsigned data)
{
    if (capacity == 0)
        return E_ERR;
    ring[next].time = e_ctimer_get(E_CTIMER_1);
    ring[next].event = severity | event | breakpoint | e_get_coreid() << 8 | data;
    next = next + 1 == capacity ? 0 : next + 1;
    return E_OK;
}

int trace_stop(void)
{
    e_ctimer_stop(E_CTIMER_1);
    e_irq_mask(E_TIMER1_INT, E_TRUE);
    return E_OK;
}
