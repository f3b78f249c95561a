/* Draining, for a port whose writes are posted: see order.h. */
#include "libshmem/portable/order.h"

#ifndef PORT_DIRTY_REGISTER
uint32_t osh_dirty;
#endif
uint32_t osh_exposed;

/* A read may overtake writes, so change the token last, and poll until the change reads back. */
OSH_INLINE void exchange_token(int pe)
{
    const port_offset token = port_token();
    const uint8_t old = (uint8_t)port_load(pe, token, 1);
    port_store(pe, token, old + 0x80U, 1);
    while (port_load(pe, token, 1) == old)
        continue;
}

void osh_drain_marked(uint32_t marks)
{
    marks &= osh_dirty;
    if (!marks)
        return;
    osh_dirty = (osh_dirty ^ marks) | osh_exposed;
    port_order(SIM_CTX_LIBRARY); /* the token must not pass DMA */
    do {
        const uint32_t others = marks & (marks - 1);
        int pe = port_bit_number(marks ^ others);
        do
            exchange_token(pe);
        while ((pe += PORT_DIRTY_BITS) < port_pe_count());
        marks = others;
    } while (marks);
}
