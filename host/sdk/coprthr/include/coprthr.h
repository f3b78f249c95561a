/*
 * A part of COPRTHR-2: a host runs a function of a core program on some cores, and shares DRAM with
 * them. A function that returns an int returns 0, or an errno value once it has printed the reason.
 */
#ifndef COPRTHR_H
#define COPRTHR_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

#if __SIZEOF_POINTER__ != 4 && !defined COPRTHR_LIBRARY
#pragma message "a core's pointers have 4 bytes: if the arguments hold any, build the host with "  \
                "${CROSS_COMPILE}gcc, or gcc -m32 -malign-double"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct coprthr_mem *coprthr_mem_t;
typedef struct coprthr_program *coprthr_program_t;
typedef struct coprthr_symbol *coprthr_sym_t, *coprthr_kernel_t;
typedef struct coprthr_thread *coprthr_td_t;
typedef void *coprthr_event_t;

typedef struct {
    int device, detach_state;
} coprthr_attr_t;

#define COPRTHR_DEVICE_E32 "e32"

enum {
    COPRTHR_O_DEFAULT,
    COPRTHR_O_STREAM,
    COPRTHR_O_THREAD
};

/* Every transfer is complete when its call returns. */
enum {
    COPRTHR_E_WAIT = 1,
    COPRTHR_E_NOWAIT,
    COPRTHR_E_NOW = 4
};

enum {
    COPRTHR_CREATE_JOINABLE,
    COPRTHR_CREATE_DETACHED
};

/* Returns a descriptor for the chip, or -1. Closing it ends its threads. */
int coprthr_dopen(const char *device, int flags);
int coprthr_dclose(int dd);

/* Memory in DRAM; null if there is no room. Its pointer is valid on the host and on the cores. */
coprthr_mem_t coprthr_dmalloc(int dd, size_t size, int flags);
void coprthr_dfree(int dd, coprthr_mem_t mem);
void *coprthr_memptr(coprthr_mem_t mem, int flags);

/* These return null if they fail. */
coprthr_event_t coprthr_dwrite(int dd, coprthr_mem_t mem, size_t offset, const void *from,
                               size_t size, int flags);
coprthr_event_t coprthr_dread(int dd, coprthr_mem_t mem, size_t offset, void *to, size_t size,
                              int flags);

/* A program that coprcc built, and a function in it; null if there is none. */
coprthr_program_t coprthr_cc_read_bin(const char *path, int flags);
coprthr_sym_t coprthr_getsym(coprthr_program_t program, const char *name);

int coprthr_attr_init(coprthr_attr_t *attr);
int coprthr_attr_destroy(coprthr_attr_t *attr);
int coprthr_attr_setdetachstate(coprthr_attr_t *attr, int state);
int coprthr_attr_setdevice(coprthr_attr_t *attr, int dd);

/*
 * Starts the function on `count` cores, row by row, once the last one has finished. `argument` is
 * null or points to a coprthr_mem_t, whose pointer the function gets.
 */
int coprthr_ncreate(unsigned count, coprthr_td_t *td, coprthr_attr_t *attr, coprthr_sym_t function,
                    void *argument);
int coprthr_dexec(int dd, unsigned count, coprthr_sym_t function, void *argument, int flags);

/* These wait for it. If a core fails, they end the others and return ECANCELED. */
int coprthr_join(coprthr_td_t td, void **status);
int coprthr_dwait(int dd);

/* Runs the function on a copy of `size` bytes of arguments, and waits for it. */
int coprthr_mpiexec(int dd, unsigned count, coprthr_sym_t function, const void *arguments,
                    size_t size, int flags);

#ifdef __cplusplus
}
#endif

#endif
