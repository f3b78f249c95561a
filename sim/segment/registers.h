/* A core's memory-mapped registers, as the core itself, other cores and hosts reach them. */
#ifndef SIM_SEGMENT_REGISTERS_H
#define SIM_SEGMENT_REGISTERS_H

#include <signal.h>

#include "sim/segment/chip.h"

/* Makes a core look at its registers. Debuggers pass it on silently, and by default it is ignored.
 */
#define SIM_INTERRUPT_SIGNAL SIGURG

/* Offsets in a window. */
enum sim_register {
    SIM_REG_CONFIG = 0xf0400,
    SIM_REG_STATUS = 0xf0404,
    SIM_REG_DEBUGSTATUS = 0xf040c,
    SIM_REG_IMASK = 0xf0424,
    SIM_REG_ILAT = 0xf0428,
    SIM_REG_ILATST = 0xf042c,
    SIM_REG_ILATCL = 0xf0430,
    SIM_REG_IPEND = 0xf0434,
    SIM_REG_CTIMER0 = 0xf0438,
    SIM_REG_CTIMER1 = 0xf043c,
    SIM_REG_FSTATUS = 0xf0440,
    SIM_REG_DEBUGCMD = 0xf0448,
    SIM_REG_DMA = 0xf0500, /* two of struct sim_dma */
    SIM_REG_MESHCFG = 0xf0700,
    SIM_REG_COREID = 0xf0704,
    SIM_REG_MULTICAST = 0xf0708,
};

enum {
    SIM_INTERRUPTS = 10,
    SIM_INTERRUPT_SYNC = 0,
    SIM_INTERRUPT_TIMER = 3, /* and the next */
    SIM_INTERRUPT_WAND = 8,
    SIM_TIMERS = 2,
    SIM_DMA_CHANNELS = 2,
    SIM_STATUS_ACTIVE = 1 << 0,
    SIM_STATUS_INTERRUPTS_OFF = 1 << 1,
    SIM_STATUS_WAND = 1 << 3,
    SIM_CONFIG_MBKPT = 1 << 23, /* lets mbkpt halt this core */
    SIM_DEBUG_HALTED = 1 << 0,  /* in DEBUGSTATUS, and in DEBUGCMD to make it so */
};

/* What a timer counts: four bits of CONFIG. */
enum sim_timer_mode {
    SIM_TIMER_OFF,
    SIM_TIMER_CLOCK,
    SIM_TIMER_IDLE
};

struct sim_dma {
    uint32_t config, stride, count, source, destination, automatic[2], status;
};

/* At SIM_REGISTER_FILE_AT in each window. All zeros is the state after a reset. */
struct sim_registers {
    uint32_t config, status, imask, ilat, ipend, mesh_config, multicast;
    uint32_t loaded; /* no register: the core's process has filled its window */
    /* While a timer counts, the cycle at which it reaches 0; otherwise its value. */
    sim_u64 timers[SIM_TIMERS];
    struct sim_dma dma[SIM_DMA_CHANNELS];
    struct sim_dma_rest {
        uint32_t outer_stride, inner_count, lock;
    } dma_rest[SIM_DMA_CHANNELS]; /* of each channel's descriptor */
    uint32_t halted, wand;        /* it waits to be resumed; for the other cores' WAND */
    uint32_t wand_lock, warnings; /* the whole chip's, in its first core */
};

/* One core's registers, in this process. */
struct sim_register_view {
    struct sim_registers *registers;
    struct sim_core *core;
    uint32_t slot;
    const struct sim_segment *segment;
};

/* False, with the reason in `error`, for a register or a value that means nothing natively. */
bool sim_register_read(const struct sim_register_view *view, uint32_t offset, uint32_t *value,
                       char error[SIM_ERROR_BYTES]);
bool sim_register_write(const struct sim_register_view *view, uint32_t offset, uint32_t value,
                        char error[SIM_ERROR_BYTES]);

/* A write that does not alert the core, for the core itself. */
bool sim_register_store(const struct sim_register_view *view, uint32_t offset, uint32_t value,
                        char error[SIM_ERROR_BYTES]);

/* A write to ILATST. SYNC starts a loaded core, and restarts the `main` of a running one. */
void sim_registers_raise(const struct sim_register_view *view, uint32_t interrupts);

/* True, with a warning's text, if this CONFIG has a timer count what cannot be counted natively. */
bool sim_timer_explain_event(uint32_t config, char text[SIM_ERROR_BYTES]);

/* The native clock, in the chip's cycles; or under --seed, the one that this points to. */
uint64_t sim_cycles_now(void);

/* Of two deadlines, where 0 is none. */
static inline uint64_t sim_cycles_earlier(uint64_t one, uint64_t other)
{
    return one && (!other || one < other) ? one : other;
}
extern const sim_u64 *sim_cycles_clock;

/* The cycle at which a timer runs out; 0 if it is not counting. */
uint64_t sim_timer_deadline(const struct sim_registers *registers, unsigned timer);

/* Stops a timer that has run out; false if it has not. */
bool sim_timer_expire(struct sim_registers *registers, unsigned timer);

/* Changes STATUS, which starts or stops the timers that count idle cycles. */
void sim_registers_set_active(struct sim_registers *registers, bool active);

#endif
