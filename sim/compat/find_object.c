/* Debian's musl-gcc links an unwinder that was built for glibc, and calls _dl_find_object. */
#include <link.h>
#include <stdint.h>

#include "sim/util/loaded.h"

#if !defined(__GLIBC__) && UINTPTR_MAX > UINT32_MAX
/* The start of glibc's struct dl_find_object. The unwinder reads only `eh_frame`. */
struct found_object {
    unsigned long long flags;
    void *start, *end, *link_map, *eh_frame;
};

__attribute__((weak, visibility("default"))) int _dl_find_object(void *address,
                                                                 struct found_object *found);

int _dl_find_object(void *address, struct found_object *found)
{
    struct dl_phdr_info object;
    if (!sim_loaded_find((uintptr_t)address, &object))
        return -1;
    *found = (struct found_object){.eh_frame = sim_loaded_part(&object, PT_GNU_EH_FRAME)};
    return 0;
}
#endif
