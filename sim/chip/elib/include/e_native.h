/* What source for the chip needs from a native compiler. e-gcc includes it in every file. */
#if !defined(EPIMESH_E_NATIVE_H) && !defined(__ASSEMBLER__) && !defined(ELIB_ITSELF) &&            \
    defined(__i386__)
#define EPIMESH_E_NATIVE_H

/* A program that has these symbols gets interrupts, and shares its CPU when it spins. */
__asm__(".globl e_group_config, elib_vectors");

/*
 * Handlers are ordinary functions here, and x86 has another attribute of this name. So it becomes
 * a harmless one or, if it names a vector, a section in which the library finds the handler.
 */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define interrupt __noclone__
#define __noclone__(vector) __used__, __section__("e_vector_" vector)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
