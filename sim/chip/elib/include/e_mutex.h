/* Mutexes, and the workgroup's barrier. Both must start as zeros. */
#ifndef EPIMESH_E_MUTEX_H
#define EPIMESH_E_MUTEX_H

#include "e_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef char e_barrier_t;
typedef int e_mutex_t;
typedef int e_mutexattr_t;

#define MUTEX_NULL (0)
#define MUTEXATTR_NULL (0)
#define MUTEXATTR_DEFAULT MUTEXATTR_NULL

/* Changes nothing, as in the eSDK: another core may hold the mutex already. */
void e_mutex_init(unsigned row, unsigned col, e_mutex_t *mutex, e_mutexattr_t *attr);
void e_mutex_lock(unsigned row, unsigned col, e_mutex_t *mutex);
/* 0 if it took the mutex, and otherwise its holder's id. */
unsigned e_mutex_trylock(unsigned row, unsigned col, e_mutex_t *mutex);
void e_mutex_unlock(unsigned row, unsigned col, e_mutex_t *mutex);

/* Each array has an element for each core of the workgroup. */
void e_barrier_init(volatile e_barrier_t bar_array[], volatile e_barrier_t *tgt_bar_array[]);
void e_barrier(volatile e_barrier_t *bar_array, volatile e_barrier_t *tgt_bar_array[]);

#ifdef __cplusplus
}
#endif

#endif
