/*
 * gcc reads this before a core's source. It gives the hooks bodies that change only %eax, as
 * thunks.c's do. gcc then keeps other values in registers across a hook (-fipa-ra), and not in
 * memory. hooks.awk discards the definitions.
 */
#ifndef EPIMESH_LIGHT_HOOKS_H
#define EPIMESH_LIGHT_HOOKS_H
#pragma GCC system_header

#define EPIMESH_HOOK(name)                                                                         \
    __attribute__((__no_reorder__, __used__, __noinline__, __no_sanitize_thread__,                 \
                   __no_instrument_function__)) void __builtin___tsan_##name(void *__address)      \
    {                                                                                              \
        (void)__address;                                                                           \
        __asm__ __volatile__("" : : : "eax");                                                      \
    }
#define EPIMESH_HOOKS(bytes) EPIMESH_HOOK(read##bytes) EPIMESH_HOOK(write##bytes)

EPIMESH_HOOKS(1)
EPIMESH_HOOKS(2)
EPIMESH_HOOKS(4)
EPIMESH_HOOKS(8)

#undef EPIMESH_HOOKS
#undef EPIMESH_HOOK
#endif
