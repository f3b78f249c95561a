/* Wrong addresses and lengths. PE 0 does the wrong thing; addresses.txt has what must be said. */
#include <sys/mman.h>

#include "scenario.h"

static long global[64], local[64];
static uint64_t flag;
static const long table[4] = {2, 3, 5, 7};

static long *block(size_t elements)
{
    return shmem_calloc(elements, sizeof(long)); // made
}

static long *freed_block(void)
{
    long *gone = block(8);
    shmem_free(gone); // freed
    return gone;
}

SCENARIO_OF_PE_0(put_to_stack)
{
    long inbox = 0;
    shmem_long_p(&inbox, 1, 1); // here
}

SCENARIO_OF_PE_0(get_from_malloc)
{
    long *private = calloc(8, sizeof(long));
    shmem_long_get(local, private, 8, 1); // here
    free(private);
}

SCENARIO_OF_PE_0(put_to_mapping)
{
    long *pages = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    shmem_long_p(pages, 1, 1); // here
}

SCENARIO_OF_PE_0(put_to_library)
{
    shmem_char_p((char *)stdin, 1, 1); // here
}

SCENARIO_OF_PE_0(put_to_thread_local)
{
    static _Thread_local long mine;
    shmem_long_p(&mine, 1, 1); // here
}

SCENARIO_OF_PE_0(put_to_null)
{
    shmem_putmem(opaque(NULL), local, 1, 1); // here
}

SCENARIO_OF_PE_0(put_from_null)
{
    shmem_putmem(global, opaque(NULL), 1, 1); // here
}

SCENARIO_OF_PE_0(put_to_wild_pointer)
{
    shmem_long_p(opaque((void *)0x12340), 1, 1); // here
}

SCENARIO_OF_PE_0(put_to_remote_pointer)
{
    shmem_long_p(shmem_ptr(global, 1), 1, 1); // here
}

SCENARIO(put_to_constant)
{
    if (me == 0)
        shmem_long_p(opaque(&table[1]), 1, 1); // here
}

SCENARIO_OF_PE_0(put_past_globals)
{
    shmem_putmem(global, global, (size_t)1 << 30, 1); // here
}

SCENARIO(bytes_for_elements)
{
    long *halo = block(8);
    if (me == 0)
        shmem_long_put(halo, local, 8 * sizeof(long), 1); // here
}

SCENARIO(one_byte_over)
{
    char *text = shmem_malloc(13); // made
    shmemx_set_name(text, "greeting");
    if (me == 0)
        shmem_getmem_nbi(local, text + 3, 11, 1); // here
}

SCENARIO(one_element_past)
{
    long *row = block(8);
    if (me == 0)
        shmem_long_atomic_inc(&row[8], 1); // here
}

SCENARIO(one_element_before)
{
    long *row = block(8);
    if (me == 0)
        shmem_long_g(row - 1, 1); // here
}

SCENARIO_OF_PE_0(negative_count)
{
    const volatile int count = -1;
    shmem_long_put(global, local, (size_t)count, 1); // here
}

SCENARIO_OF_PE_0(count_that_wraps)
{
    const volatile size_t count = SIZE_MAX / 8 + 2;
    shmem_put64(global, local, count, 1); // here
}

SCENARIO(local_buffer_too_small)
{
    long *small = block(2);
    if (me == 0)
        shmem_long_get(small, global, 3, 1); // here
}

SCENARIO(local_buffer_freed)
{
    long *gone = freed_block();
    if (me == 0)
        shmem_long_put(global, gone, 1, 1); // here
}

SCENARIO(fetch_into_freed)
{
    long *gone = freed_block();
    if (me == 0)
        shmem_long_atomic_fetch_nbi(gone, global, 1); // here
}

SCENARIO(put_to_freed)
{
    long *gone = freed_block();
    block(8);
    if (me == 0)
        shmem_long_p(gone + 2, 1, 1); // here
}

SCENARIO(put_to_moved)
{
    long *old = block(8);
    block(8);
    shmem_realloc(old, 4096); // freed
    if (me == 0)
        shmem_long_p(old, 1, 1); // here
}

SCENARIO(put_past_shrunk)
{
    long *row = shmem_realloc(block(8), 2 * sizeof(long)); // shrunk
    if (me == 0)
        shmem_long_put(row, local, 3, 1); // here
}

SCENARIO(stride_leaves_block)
{
    long *row = block(8);
    if (me == 0)
        shmem_long_iput(row, local, 2, 1, 5, 1); // here
}

SCENARIO(blocks_leave_block)
{
    long *row = block(8);
    if (me == 0)
        shmem_long_ibget(local, row, 3, 3, 3, 3, 1); // here
}

SCENARIO_OF_PE_0(stride_that_wraps)
{
    shmem_long_iput(global, local, PTRDIFF_MAX / 4 + 1, 1, 2, 1); // here
}

SCENARIO_OF_PE_0(stride_zero)
{
    shmem_long_iget(local, global, 1, 0, 4, 1); // here
}

SCENARIO_OF_PE_0(stride_below_block)
{
    shmem_long_ibput(global, local, 2, 4, 4, 2, 1); // here
}

SCENARIO_OF_PE_0(misaligned_atomic)
{
    shmem_long_atomic_add(opaque((char *)global + 4), 1, 1); // here
}

SCENARIO_OF_PE_0(signal_on_stack)
{
    uint64_t arrived = 0;
    shmem_putmem_signal(global, local, 0, &arrived, 1, SHMEM_SIGNAL_SET, 1); // here
}

SCENARIO_OF_PE_0(signal_inside_dest)
{
    shmem_long_put_signal(global, local, 8, opaque(&global[7]), 1, SHMEM_SIGNAL_SET, 1); // here
}

SCENARIO_OF_PE_0(signal_operator)
{
    shmem_long_put_signal(global, local, 8, &flag, 1, 77, 1); // here
}

SCENARIO_OF_PE_0(signal_fetch_on_stack)
{
    uint64_t arrived = 0;
    shmem_signal_fetch(&arrived); // here
}

SCENARIO_OF_PE_0(wait_on_stack)
{
    int ready = 0;
    shmem_int_wait_until(&ready, SHMEM_CMP_EQ, 1); // here
}

SCENARIO_OF_PE_0(wait_comparison)
{
    shmem_long_test(global, 42, 0); // here
}

SCENARIO(wait_past_block)
{
    long *flags = block(4);
    if (me == 0)
        shmem_long_wait_until_all(flags, 5, NULL, SHMEM_CMP_EQ, 0); // here
}

SCENARIO_OF_PE_0(wait_without_values)
{
    shmem_long_test_all_vector(global, 4, NULL, SHMEM_CMP_EQ, opaque(NULL)); // here
}

SCENARIO(double_free)
{
    long *gone = freed_block();
    if (me == 0)
        shmem_free(gone); // here
}

SCENARIO(free_inside_block)
{
    long *row = block(8);
    if (me == 0)
        shmem_free(row + 1); // here
}

SCENARIO_OF_PE_0(free_global)
{
    shmem_free(opaque(global)); // here
}

SCENARIO_OF_PE_0(reallocate_stack)
{
    long row[2] = {0};
    shmem_realloc(opaque(row), 64); // here
}

SCENARIO_OF_PE_0(bad_alignment)
{
    shmem_align(24, 64); // here
}
