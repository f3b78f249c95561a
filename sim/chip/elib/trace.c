/* Each core writes a ring of its own: its share of the host's region. */
#include "sim/chip/elib/elib.h"
#include "sim/sync/barrier.h"

struct entry {
    uint32_t time, event;
};

static struct entry *ring;
static size_t capacity, written;

static void rewind_timer(void)
{
    sim_exact_write_register(SIM_REG_CTIMER1, UINT32_MAX);
}

int trace_init(void)
{
    ELIB_ENTER();
    e_memseg_t region;
    if (e_shm_attach(&region, "trace_buffer") != E_OK)
        return E_ERR;
    capacity = region.size / (size_t)sim_self.pes / sizeof *ring;
    ring = (struct entry *)region.ephy_base + (size_t)sim_self.pe * capacity;
    written = 0;
    elib_timer_start(E_CTIMER_1, E_CTIMER_OFF);
    rewind_timer();
    sim_interrupts_attach(E_TIMER1_INT, rewind_timer);
    elib_mask(E_TIMER1_INT, false);
    sim_interrupts_enable(true);
    return E_OK;
}

int trace_start(void)
{
    ELIB_ENTER();
    elib_timer_start(E_CTIMER_1, E_CTIMER_CLK);
    return E_OK;
}

int trace_start_wait_all(void)
{
    ELIB_ENTER();
    sim_barrier_wait(&sim_self.cores[0].world, &(struct sim_set){0, 1, sim_self.pes}, false);
    elib_timer_start(E_CTIMER_1, E_CTIMER_CLK);
    return E_OK;
}

int trace_write(unsigned severity, unsigned event, unsigned breakpoint, unsigned data)
{
    ELIB_ENTER();
    if (capacity == 0)
        return E_ERR;
    ring[written++ % capacity] =
        (struct entry){sim_exact_read_register(SIM_REG_CTIMER1),
                       severity | event | breakpoint | e_get_coreid() << 8 | data};
    return E_OK;
}

int trace_stop(void)
{
    ELIB_ENTER();
    elib_timer_start(E_CTIMER_1, E_CTIMER_OFF);
    elib_mask(E_TIMER1_INT, true);
    return E_OK;
}
