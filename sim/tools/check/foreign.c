/* What an address is, if it is not symmetric. */
#include "sim/tools/check/check.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    NULL_PAGE_BYTES = 4096
};

struct search {
    uintptr_t address;
    const char *file; /* empty for the executable */
    bool thread_local;
};

static int search_file(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    struct search *const search = argument;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *const segment = &file->dlpi_phdr[i];
        search->thread_local = segment->p_type == PT_TLS;
        const uintptr_t begin = search->thread_local ? (uintptr_t)file->dlpi_tls_data
                                                     : file->dlpi_addr + segment->p_vaddr;
        if ((search->thread_local || segment->p_type == PT_LOAD) &&
            search->address - begin < segment->p_memsz) {
            search->file = file->dlpi_name;
            return 1;
        }
    }
    return 0;
}

static bool is_on_stack(const void *address)
{
    pthread_attr_t attributes;
    struct sim_region stack = {0};
    void *lowest;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &lowest, &stack.bytes) == 0)
            stack.begin = (uintptr_t)lowest;
        pthread_attr_destroy(&attributes);
    }
    return sim_region_has(&stack, address) || sim_asan_says_stack(address);
}

static bool is_mapped(const void *address)
{
    unsigned char resident;
    return mincore((void *)size_round_down((uintptr_t)address, (size_t)getpagesize()), 1,
                   &resident) == 0;
}

/* The PE in whose window an address is, or -1. */
static int window_at(const void *address)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (((uintptr_t)address - (uintptr_t)sim_window_of(pe)) >> sim_self.window_bits == 0)
            return pe;
    return -1;
}

struct sim_string check_say_foreign(const void *address)
{
    if (!address)
        return sim_format("a null pointer");
    if ((uintptr_t)address < NULL_PAGE_BYTES)
        return sim_format("a null pointer plus %zu", (size_t)(uintptr_t)address);
    if (window_at(address) >= 0)
        return sim_format("a pointer from shmem_ptr into PE %d", window_at(address));

    struct search search = {.address = (uintptr_t)address};
    if (dl_iterate_phdr(search_file, &search)) {
        if (search.thread_local)
            return sim_format("a thread-local variable");
        if (search.file[0])
            return sim_format("in the shared library %s", basename(search.file));
        return sim_format("a global of a program that loaded the library with dlopen");
    }
    if (is_on_stack(address))
        return sim_format("on the stack");
    if (is_mapped(address))
        return sim_format("in private memory, as from malloc, new or mmap");
    return sim_format("%p, where there is no memory", address);
}

struct sim_string check_say_cure(const void *address)
{
    if ((uintptr_t)address < NULL_PAGE_BYTES)
        return sim_format("shmem_malloc returns null for 0 bytes, and when the heap is full");
    if (window_at(address) >= 0)
        return sim_format("pass the address that was given to shmem_ptr");
    if (sim_self.globals[0].bytes == 0)
        return sim_format("use memory from shmem_malloc");
    if (sim_call.outer_site)
        return sim_format("use memory from shpalloc, or a SAVE or COMMON variable");
    return sim_format(
        "use memory from shmem_malloc, or a global or static variable of the program");
}
