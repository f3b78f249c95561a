/*
 * The eSDK's internal.ldf: everything in SRAM. Like the other layouts, this goes before core.ld.
 * As in the eSDK, nothing is kept for the stack, unless a symmetric heap would take it all.
 */
chip_stack_bytes = DEFINED(chip_stack_bytes) ? chip_stack_bytes
                 : DEFINED(shmem_init) || DEFINED(_shmem_init) ? 2K : 0;
