/*
 * What the chip's library needs of a program's own linker script, which own-script.awk adds to it
 * piece by piece. libshmem/port/epiphany/core.ld has the same for the other layouts, and says why.
 */

/* PIECE first */
EXTERN(chip_reset __stack ___stack)
INCLUDE internal.ld
PROVIDE(chip_malloc_bytes = @chip_malloc_bytes@);
PROVIDE(chip_sections_end = 0);
chip_has_heap = DEFINED(shmem_init) || DEFINED(_shmem_init);
SECTIONS
{
    chip_vectors 0 : { KEEP(*(chip_vectors)) }
    chip_timer0 0x0c : { KEEP(*(ivt_entry_timer0)) }
    chip_timer1 0x10 : { KEEP(*(ivt_entry_timer1)) }
    chip_message 0x14 : { KEEP(*(ivt_entry_message)) }
    chip_dma0 0x18 : { KEEP(*(ivt_entry_dma0)) }
    chip_dma1 0x1c : { KEEP(*(ivt_entry_dma1)) }
    chip_wand 0x20 : { KEEP(*(ivt_entry_wand)) }
    chip_user 0x24 : { KEEP(*(ivt_entry_user)) }
    workgroup_cfg @SIM_GROUP_CONFIG_AT@ : { chip_workgroup = .; KEEP(*(workgroup_cfg)) . = 40; }
    ext_mem_cfg @SIM_DRAM_CONFIG_AT@ : { KEEP(*(ext_mem_cfg)) . = 8; }
    loader_cfg . : { KEEP(*(loader_cfg)) . = 16; }
    PROVIDE(e_group_config = @SIM_GROUP_CONFIG_AT@);
    PROVIDE(_e_group_config = @SIM_GROUP_CONFIG_AT@);
    PROVIDE(e_emem_config = @SIM_DRAM_CONFIG_AT@);
    PROVIDE(_e_emem_config = @SIM_DRAM_CONFIG_AT@);
}

/* PIECE start: older scripts start the program where start-up keeps its table */
. = MAX(ABSOLUTE(.), ABSOLUTE(@SIM_PROGRAM_AT@));

/* PIECE constructors */
. = ALIGN(4);
chip_constructors = .;
KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
KEEP(*(.init_array .ctors))
LONG(0)

/* PIECE malloc */
. = ALIGN(8);
chip_malloc_start = .;
. += DEFINED(chip_malloc_arena) ? ALIGN(chip_malloc_bytes, 8) : 0;
chip_malloc_end = .;
chip_data_end = .;
. += @CHIP_GUARD_BYTES@;

/* PIECE code: for a script that places only some sections */
SECTIONS
{
    .bank1 0x2000 : { *(.data_bank1) *(.text_bank1) }
    .bank2 0x4000 : { *(.data_bank2) *(.text_bank2) }
    .bank3 0x6000 : { *(.data_bank3) *(.text_bank3) }
    .shared_dram @SIM_SHARED_DRAM_ADDRESS@ : { *(shared_dram .shared_dram) }
    .text @SIM_PROGRAM_AT@ : { *(.data_bank0) *(.text_bank0) *(.text .rodata) }
}

/* PIECE variables: likewise */
SECTIONS { .data ALIGN(8) : { *(.data) } .bss ALIGN(8) : { *(.bss COMMON) } }

/* PIECE last */
ENTRY(chip_reset)
PROVIDE(end = chip_data_end + @CHIP_GUARD_BYTES@);
PROVIDE(_end = chip_data_end + @CHIP_GUARD_BYTES@);
chip_stack_top = ABSOLUTE(DEFINED(__stack) ? __stack : DEFINED(___stack) ? ___stack : 32K - 16);
chip_heap_start = ALIGN(MAX(ABSOLUTE(chip_data_end), chip_sections_end), 8);
chip_heap_end = chip_has_heap ? chip_stack_top + 16 - chip_stack_bytes - @CHIP_GUARD_BYTES@ & ~7
                              : ABSOLUTE(chip_data_end);
ASSERT(chip_stack_top < 32K && ABSOLUTE(chip_constructors) < 64K && ABSOLUTE(chip_data_end) < 1M,
       "error: the chip's library needs its code, its variables and the stack in SRAM")
ASSERT(ABSOLUTE(chip_data_end) >= 1M || (chip_has_heap ? chip_heap_start <= chip_heap_end
                                                       : ABSOLUTE(chip_data_end) < 32K),
       "the program does not fit in a core's 32 KB: its code and data reach the stack")
SECTIONS { /DISCARD/ : { *(.eh_frame .init .fini) } }
