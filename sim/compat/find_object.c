/* Debian's musl-gcc links an unwinder that was built for glibc, and calls _dl_find_object. */
#include <link.h>
#include <stdint.h>

#if !defined(__GLIBC__) && UINTPTR_MAX > UINT32_MAX
/* The start of glibc's struct dl_find_object. The unwinder reads only `eh_frame`. */
struct found_object {
    unsigned long long flags;
    void *start, *end, *link_map, *eh_frame;
};

struct search {
    uintptr_t address;
    struct found_object *found;
};

static int look_in(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    const struct search *const search = argument;
    int holds_address = 0;
    *search->found = (struct found_object){0};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *const segment = &object->dlpi_phdr[i];
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz)
            holds_address = 1;
        if (segment->p_type == PT_GNU_EH_FRAME)
            search->found->eh_frame = (void *)start;
    }
    return holds_address;
}

__attribute__((weak, visibility("default"))) int _dl_find_object(void *address,
                                                                 struct found_object *found);

int _dl_find_object(void *address, struct found_object *found)
{
    return dl_iterate_phdr(look_in, &(struct search){(uintptr_t)address, found}) ? 0 : -1;
}
#endif
