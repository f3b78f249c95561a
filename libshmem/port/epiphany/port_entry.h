/* Entry points on the chip; libshmem/port/entry.h says what these are. */
#ifndef PORT_EPIPHANY_ENTRY_H
#define PORT_EPIPHANY_ENTRY_H

#define PORT_ENTER() ((void)0)
#define PORT_KERNEL

/* Nothing is done in place: here bytes count for more than cycles. */
PORT_INLINE bool port_put_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    (void)dest, (void)source, (void)count, (void)pe, (void)flags;
    return false;
}

PORT_INLINE bool port_get_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    return port_put_word(dest, source, count, pe, flags);
}

PORT_INLINE bool port_atomic_word(const void *dest, const void *operands, void *fetched, int pe,
                                  sim_flags flags)
{
    (void)dest;
    return port_put_word(fetched, operands, 1, pe, flags);
}

#endif
