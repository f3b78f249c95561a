#include "sim/chip/dma.h"
#include "sim/chip/elib/elib.h"

/* After elib.h, which exports e-lib's names. */
#include "sim/chip/elib/arithmetic.h"

/* The engine keeps only 16 bits of a descriptor's address. */
static uint32_t short_address(const e_dma_desc_t *descriptor, const char *name)
{
    const uintptr_t address = (uintptr_t)descriptor;
    uint32_t slot;
    if (!descriptor || !sim_exact_slot_of(address, &slot) || slot != sim_self.slot ||
        sim_dma_descriptor_at((uint16_t)address) != sim_exact_offset(address))
        sim_refuse(SIM_FINDING_ADDRESS,
                   "%s is %p: a descriptor must be in this core's SRAM, globals or stack", name,
                   (const void *)descriptor);
    return (uint16_t)address;
}

static uintptr_t register_of(e_dma_id_t chan, size_t field)
{
    return SIM_REG_DMA + chan * sizeof(struct sim_dma) + field;
}

static int state_of(e_dma_id_t chan)
{
    return (int)(elib_read_register(register_of(chan, offsetof(struct sim_dma, status))) & 0xf);
}

static bool is_free(void *chan)
{
    return state_of(*(const e_dma_id_t *)chan) == 0;
}

static void await_channel(e_dma_id_t chan)
{
    if (chan >= (unsigned)SIM_DMA_CHANNELS)
        sim_misuse("chan is %d: give E_DMA_0 or E_DMA_1", (int)chan);
    sim_interrupts_wait(SIM_OWN_WAIT(SIM_WAIT_REMOTE, is_free, &chan));
}

/* The eSDK ORs the whole of a source stride into the word that it shares with the destination's. */
static void check_strides(const char *which, unsigned source, unsigned destination)
{
    const uint16_t on_chip = (uint16_t)(destination | source >> 16);
    if (on_chip != (uint16_t)destination)
        sim_call_finding(
            SIM_FINDING_UNMODELLED,
            "strd_%s_src is %d, which the eSDK does not mask: on the chip, strd_%s_dst "
            "becomes %d and not %d\n  pass the source stride & 0xffff",
            which, (int)source, which, (int16_t)on_chip, (int16_t)destination);
}

void e_dma_set_desc(e_dma_id_t chan, unsigned config, e_dma_desc_t *next_desc, unsigned strd_i_src,
                    unsigned strd_i_dst, unsigned count_i, unsigned count_o, unsigned strd_o_src,
                    unsigned strd_o_dst, void *addr_src, void *addr_dst, e_dma_desc_t *desc)
{
    ELIB_ENTER();
    await_channel(chan);
    if (count_i > UINT16_MAX || count_o > UINT16_MAX)
        sim_misuse("count_i is %u and count_o is %u: each is at most %u", count_i, count_o,
                   UINT16_MAX);
    if (count_i > 1)
        check_strides("i", strd_i_src, strd_i_dst);
    if (count_o > 1)
        check_strides("o", strd_o_src, strd_o_dst);
    *desc = (e_dma_desc_t){.config = elib_halves(config & E_DMA_CHAIN
                                                     ? short_address(next_desc, "next_desc")
                                                     : (uintptr_t)next_desc,
                                                 config),
                           .inner_stride = elib_halves(strd_i_dst, strd_i_src),
                           .count = elib_halves(count_o, count_i),
                           .outer_stride = elib_halves(strd_o_dst, strd_o_src),
                           .src_addr = addr_src,
                           .dst_addr = addr_dst};
}

int e_dma_start(e_dma_desc_t *descriptor, e_dma_id_t chan)
{
    ELIB_ENTER();
    if (chan >= (unsigned)SIM_DMA_CHANNELS)
        return E_ERR;
    await_channel(chan);
    sim_exact_write_register(register_of(chan, offsetof(struct sim_dma, config)),
                             elib_halves(short_address(descriptor, "descriptor"), E_DMA_STARTUP));
    return E_OK;
}

int e_dma_busy(e_dma_id_t chan)
{
    ELIB_ENTER();
    return chan < (unsigned)SIM_DMA_CHANNELS ? state_of(chan) : E_ERR;
}

void e_dma_wait(e_dma_id_t chan)
{
    ELIB_ENTER();
    await_channel(chan);
}

int e_dma_copy(void *dst, void *src, size_t n)
{
    ELIB_ENTER();
    if (n > 0 && (!dst || !src))
        sim_refuse(SIM_FINDING_ADDRESS, "%s is null", dst ? "src" : "dst");
    await_channel(E_DMA_1);
    struct sim_count count = sim_count_begin(true);
    sim_race_copy((uintptr_t)dst, (uintptr_t)src, n);
    sim_exact_move((uintptr_t)dst, (uintptr_t)src, n);
    /* The chip moves the largest items that all three are aligned to. */
    const size_t items = n >> __builtin_ctz((uintptr_t)dst | (uintptr_t)src | n | sizeof(uint64_t));
    sim_exact_count_dma(&count, (uintptr_t)dst, (uintptr_t)src, (struct sim_volume){1, items, n});
    sim_count_end(&count);
    return E_OK;
}
