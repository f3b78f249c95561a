/* The executable and the libraries that this process has loaded. */
#ifndef SIM_UTIL_LOADED_H
#define SIM_UTIL_LOADED_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

/* The object's segment of that type whose memory holds the address, or null. */
const ElfW(Phdr) *
    sim_loaded_segment(const struct dl_phdr_info *object, uint32_t type, uintptr_t address);

/* Finds the object that has the address in one of its PT_LOAD segments. */
bool sim_loaded_find(uintptr_t address, struct dl_phdr_info *object);

/* Where its first segment of that type begins, or null. */
void *sim_loaded_part(const struct dl_phdr_info *object, uint32_t type);

/* The value of a tag in its dynamic section, or 0. */
uintptr_t sim_loaded_tag(const struct dl_phdr_info *object, long tag);

/* The library's constructor is the first to call this, before there are threads. */
const struct dl_phdr_info *sim_executable(void);

#endif
