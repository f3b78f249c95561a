/* Mutexes and the barrier. As in the eSDK, neither waits for the caller's other writes. */
#include "sim/chip/elib/include/e_lib.h"

void e_mutex_init(unsigned row, unsigned col, e_mutex_t *mutex, e_mutexattr_t *attr)
{
    (void)row, (void)col, (void)mutex, (void)attr;
}

unsigned e_mutex_trylock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    unsigned holder = e_get_coreid();
    __asm__ volatile("testset %0, [%1, %2]"
                     : "+r"(holder)
                     : "r"(e_get_global_address(row, col, mutex)), "r"(0)
                     : "memory");
    return holder;
}

void e_mutex_lock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    while (e_mutex_trylock(row, col, mutex) != 0)
        continue;
}

void e_mutex_unlock(unsigned row, unsigned col, e_mutex_t *mutex)
{
    *(volatile e_mutex_t *)e_get_global_address(row, col, mutex) = 0;
}

static unsigned own_number(void)
{
    return e_group_config.core_row * e_group_config.group_cols + e_group_config.core_col;
}

/* Each core flags its arrival to the first, which then flags them all. */
void e_barrier_init(volatile e_barrier_t bar_array[], volatile e_barrier_t *tgt_bar_array[])
{
    const unsigned own = own_number();
    if (own != 0) {
        tgt_bar_array[0] = e_get_global_address(0, 0, (const void *)&bar_array[own]);
        return;
    }
    for (unsigned row = 0; row != e_group_config.group_rows; row++)
        for (unsigned col = 0; col != e_group_config.group_cols; col++)
            *tgt_bar_array++ = e_get_global_address(row, col, (const void *)bar_array);
}

static void take_flag(volatile e_barrier_t *flag)
{
    while (!*flag)
        continue;
    *flag = 0;
}

void e_barrier(volatile e_barrier_t *bar_array, volatile e_barrier_t *tgt_bar_array[])
{
    if (e_group_config.core_row != 0 || e_group_config.core_col != 0) {
        *tgt_bar_array[0] = 1;
        take_flag(bar_array);
        return;
    }
    const unsigned cores = e_group_config.group_rows * e_group_config.group_cols;
    for (unsigned core = 1; core < cores; core++)
        take_flag(&bar_array[core]);
    for (unsigned core = 1; core < cores; core++)
        *tgt_bar_array[core] = 1;
}
