/* e_read and e_write: SRAM, registers and buffers. */
#include "host/sdk/hal/order.h"
#include "host/sdk/hal/seed.h"
#include "sim/segment/eventcount.h"

/* `buffer` is read if `writes`, and written if not. */
struct transfer {
    const char *caller;
    bool writes;
    e_off_t offset;
    void *buffer;
    size_t bytes;
    const void *site;
};

/* `readers` are the cores that a write is meant for. */
static ssize_t move(const struct transfer *transfer, uint8_t *shared, uint32_t address,
                    host_core_mask readers)
{
    const struct hal_access access = {transfer->caller, transfer->site, address, transfer->bytes};
    if (!transfer->buffer && transfer->bytes > 0)
        return hal_fail(transfer->caller, "the host's buffer is null");
    if (transfer->writes) {
        hal_seed_before_write();
        hal_order_before_store(&access);
        hal_copy_out(shared, transfer->buffer, transfer->bytes);
        hal_note_write(readers);
    } else {
        hal_order_before_read();
        hal_note_read(shared);
        hal_copy_in(transfer->buffer, shared, transfer->bytes);
        hal_order_after_read(&access);
    }
    return (ssize_t)transfer->bytes;
}

static ssize_t with_register(const struct transfer *transfer, uint32_t slot)
{
    const uint32_t offset = (uint32_t)transfer->offset;
    uint32_t value = 0;
    if (!transfer->buffer)
        return hal_fail(transfer->caller, "the host's buffer is null");
    if (transfer->writes) {
        hal_seed_before_write();
        hal_copy_in(&value, transfer->buffer, sizeof value);
        hal_order_before_signal(host_mask_of_slot(slot));
        const int status = hal_write_register(transfer->caller, slot, offset, value);
        hal_note_write(host_mask_of_slot(slot));
        return status == E_OK ? (ssize_t)sizeof value : E_ERR;
    }
    hal_note_read(hal_window(slot) + offset);
    if (hal_read_register(transfer->caller, slot, offset, &value) != E_OK)
        return E_ERR;
    hal_order_after_look(host_mask_of_slot(slot));
    hal_copy_out(transfer->buffer, &value, sizeof value);
    return sizeof value;
}

static ssize_t with_slot(const struct transfer *transfer, uint32_t slot)
{
    const e_off_t offset = transfer->offset;
    hal_trace(H_D2, transfer->caller, "%zu bytes at 0x%lx of core 0x%03x", transfer->bytes, offset,
              SIM_CHIP_FIRST_ID + slot);
    if (offset >= SIM_REGISTERS_AT && offset < SIM_WINDOW_BYTES)
        return with_register(transfer, slot);
    if (offset < 0 || !sim_chip_is_memory((uint64_t)offset, transfer->bytes))
        return hal_fail(transfer->caller,
                        "%zu bytes at 0x%lx are out of bounds: a core's SRAM is 0x0 to 0x%x",
                        transfer->bytes, offset, SIM_SRAM_BYTES - 1);
    hal_check_literal(transfer->caller, transfer->site, slot, (uint32_t)offset, transfer->bytes,
                      transfer->writes ? transfer->buffer : NULL);
    const ssize_t moved =
        move(transfer, hal_window(slot) + offset,
             (uint32_t)sim_chip_address(slot, (uint32_t)offset), host_mask_of_slot(slot));
    if (transfer->writes && moved > 0) {
        hal_early_writes_note(slot, (uint32_t)offset, transfer->bytes);
        sim_eventcount_notify(&hal_board.segment.cores[slot].eventcount);
    }
    return moved;
}

static ssize_t with_core(const struct transfer *transfer, const e_epiphany_t *dev, unsigned row,
                         unsigned col)
{
    const host_core_mask mask = hal_core_mask(transfer->caller, dev, row, col, 1, 1);
    return mask ? with_slot(transfer, host_first_slot(mask)) : E_ERR;
}

/* As on the board, a buffer that starts within a page reaches that much further. */
static ssize_t with_buffer(const struct transfer *transfer, const e_mem_t *mbuf)
{
    const uintptr_t at = mbuf ? (uintptr_t)mbuf->base - (uintptr_t)hal_board.dram : UINTPTR_MAX;
    if (at > SIM_DRAM_BYTES || !hal_board.dram ||
        (mbuf->objtype != E_EXT_MEM && mbuf->objtype != E_SHARED_MEM))
        return hal_fail(transfer->caller, "that is neither an open workgroup nor a buffer");
    const size_t room = mbuf->map_size < SIM_DRAM_BYTES - at ? mbuf->map_size : SIM_DRAM_BYTES - at;
    const size_t offset = (size_t)transfer->offset;
    if (offset > room || transfer->bytes > room - offset)
        return hal_fail(transfer->caller,
                        "%zu bytes at 0x%zx are out of bounds: the buffer has %zu", transfer->bytes,
                        offset, mbuf->emap_size);
    hal_trace(H_D2, transfer->caller, "%zu bytes at 0x%zx", transfer->bytes,
              (size_t)(SIM_DRAM_ADDRESS + at + offset));
    return move(transfer, (uint8_t *)mbuf->base + offset,
                (uint32_t)(SIM_DRAM_ADDRESS + at + offset), HAL_ALL_CORES);
}

static ssize_t with_either(const struct transfer *transfer, const void *dev, unsigned row,
                           unsigned col)
{
    return dev && *(const e_objtype_t *)dev == E_EPI_GROUP ? with_core(transfer, dev, row, col)
                                                           : with_buffer(transfer, dev);
}

static ssize_t with_address(struct transfer *transfer, uint32_t address)
{
    e_mem_t dram;
    if (!hal_is_initialized(transfer->caller))
        return E_ERR;
    if (e_is_addr_on_chip((void *)(uintptr_t)address)) {
        transfer->offset = (e_off_t)(address % SIM_WINDOW_BYTES);
        return with_slot(transfer, (address >> SIM_CHIP_WINDOW_BITS) - SIM_CHIP_FIRST_ID);
    }
    if (!e_is_addr_in_emem(address) || e_alloc(&dram, 0, e_platform.emem->size) != E_OK)
        return hal_fail(transfer->caller, "0x%x is neither on the chip nor in DRAM", address);
    transfer->offset = (e_off_t)(address - SIM_DRAM_ADDRESS);
    return with_buffer(transfer, &dram);
}

ssize_t e_read(void *dev, unsigned row, unsigned col, e_off_t from_addr, void *buf, size_t size)
{
    return with_either(
        &(struct transfer){__func__, false, from_addr, buf, size, __builtin_return_address(0)}, dev,
        row, col);
}

ssize_t e_write(void *dev, unsigned row, unsigned col, e_off_t to_addr, const void *buf,
                size_t size)
{
    return with_either(
        &(struct transfer){__func__, true, to_addr, (void *)buf, size, __builtin_return_address(0)},
        dev, row, col);
}

ssize_t ee_read_abs(unsigned address, void *buf, size_t size)
{
    return with_address(
        &(struct transfer){__func__, false, 0, buf, size, __builtin_return_address(0)}, address);
}

ssize_t ee_write_abs(unsigned address, void *buf, size_t size)
{
    return with_address(
        &(struct transfer){__func__, true, 0, buf, size, __builtin_return_address(0)}, address);
}
