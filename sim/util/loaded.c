#include "sim/util/loaded.h"

const ElfW(Phdr) *
    sim_loaded_segment(const struct dl_phdr_info *object, uint32_t type, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *const segment = &object->dlpi_phdr[i];
        if (segment->p_type == type &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return segment;
    }
    return NULL;
}

struct search {
    uintptr_t address;
    struct dl_phdr_info *found;
};

static int take_if_holding(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    const struct search *const search = argument;
    if (!sim_loaded_segment(object, PT_LOAD, search->address))
        return 0;
    *search->found = *object;
    return 1;
}

bool sim_loaded_find(uintptr_t address, struct dl_phdr_info *object)
{
    return dl_iterate_phdr(take_if_holding, &(struct search){address, object});
}

void *sim_loaded_part(const struct dl_phdr_info *object, uint32_t type)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type)
            return (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return NULL;
}

uintptr_t sim_loaded_tag(const struct dl_phdr_info *object, long tag)
{
    const ElfW(Dyn) *entry = sim_loaded_part(object, PT_DYNAMIC);
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

static int take_first(struct dl_phdr_info *object, size_t size, void *first)
{
    (void)size;
    *(struct dl_phdr_info *)first = *object;
    return 1;
}

const struct dl_phdr_info *sim_executable(void)
{
    static struct dl_phdr_info found;
    if (!found.dlpi_phdr)
        dl_iterate_phdr(take_first, &found);
    return &found;
}
