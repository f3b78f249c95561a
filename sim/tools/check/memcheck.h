/* Shows the symmetric heap's blocks to Valgrind and to AddressSanitizer, if either is there. */
#ifndef SIM_TOOLS_CHECK_MEMCHECK_H
#define SIM_TOOLS_CHECK_MEMCHECK_H

#include "sim/memory/blocks.h"

/* The registry of blocks calls these after each change, with its mutex held. */
void sim_memcheck_add(const struct sim_block *block);
void sim_memcheck_resize(struct sim_block *block, size_t old_bytes);
void sim_memcheck_retire(struct sim_block *block);
void sim_memcheck_name(struct sim_block *block);
void sim_memcheck_forget(const struct sim_block *block);

/* The process is about to exit. */
void sim_memcheck_exit(void);

/* AddressSanitizer keeps some frames off the real stack. */
bool sim_asan_says_stack(const void *address);

#endif
