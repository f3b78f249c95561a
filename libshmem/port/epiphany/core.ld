/*
 * A program for one Epiphany core, all in its 32 KB of SRAM:
 *
 *   | vectors | loader's words | code | data | banks' sections | symmetric heap | guard | stack |
 *
 * A program without OpenSHMEM has no such heap, so its guard follows its data, and as in the eSDK
 * all that is free serves for the stack or for buffers at literal addresses.
 *
 * -Wl,--defsym=chip_stack_bytes=N, before this script, changes what is kept for the stack, and
 * chip_malloc_bytes what a program that calls malloc keeps for that.
 */
OUTPUT_ARCH(epiphany)
ENTRY(chip_reset)
EXTERN(chip_reset)

MEMORY
{
    sram : ORIGIN = 0, LENGTH = 32K - 64 - (DEFINED(chip_stack_bytes) ? chip_stack_bytes : 2K)
    dram : ORIGIN = 0x8f000000, LENGTH = 16M
}

chip_stack_top = 32K - 16; /* a function may use its caller's first words */
chip_has_heap = DEFINED(shmem_init) || DEFINED(_shmem_init);
PROVIDE(chip_malloc_bytes = 4096);

PHDRS
{
    sram PT_LOAD FLAGS(6); /* nothing enforces these, and ld warns of RWX */
    banks PT_LOAD FLAGS(6);
    dram PT_LOAD FLAGS(6);
}

SECTIONS
{
    ivt_reset 0 : { KEEP(*(chip_vectors)) } >sram :sram

    /* Of handlers that have the attribute interrupt("NAME"). */
    ivt_timer0 0x0c : { KEEP(*(ivt_entry_timer0)) } >sram
    ivt_timer1 0x10 : { KEEP(*(ivt_entry_timer1)) } >sram
    ivt_message 0x14 : { KEEP(*(ivt_entry_message)) } >sram
    ivt_dma0 0x18 : { KEEP(*(ivt_entry_dma0)) } >sram
    ivt_dma1 0x1c : { KEEP(*(ivt_entry_dma1)) } >sram
    ivt_wand 0x20 : { KEEP(*(ivt_entry_wand)) } >sram
    ivt_user 0x24 : { KEEP(*(ivt_entry_user)) } >sram

    /* The loader finds these three by name, and fills them in. */
    workgroup_cfg 0x28 : { chip_workgroup = .; KEEP(*(workgroup_cfg)) . = 40; } >sram
    ext_mem_cfg 0x50 : { KEEP(*(ext_mem_cfg)) . = 8; } >sram
    loader_cfg 0x58 : { KEEP(*(loader_cfg)) . = 16; } >sram

    PROVIDE(e_group_config = 0x28);
    PROVIDE(_e_group_config = 0x28);
    PROVIDE(e_emem_config = 0x50);
    PROVIDE(_e_emem_config = 0x50);

    /* Start-up keeps a table of 128 bytes at 0x68: see layout.h. */

    .text 0x100 : {
        KEEP(*(.data_bank0)) KEEP(*(.text_bank0))
        *(.text .text.* libgloss_epiphany)
        *(.rodata .rodata.*)
        . = ALIGN(4);
        chip_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
        KEEP(*(.init_array .ctors))
        LONG(0)
        chip_constructors_end = .;
    } >sram

    /* Zeroed data is loaded like the rest, so no core ever clears it. */
    .data : ALIGN(8) {
        *(.data .data.* .sdata .sdata.*)
        *(SORT_BY_ALIGNMENT(.bss*) .sbss .sbss.* COMMON)
    } >sram

    .malloc (NOLOAD) : ALIGN(8) {
        chip_malloc_start = .;
        . += DEFINED(chip_malloc_arena) ? ALIGN(chip_malloc_bytes, 8) : 0;
        chip_malloc_end = .;
    } >sram
    chip_data_end = ALIGN(8);

    /* The stack's guard, of 64 bytes, starts here. */
    chip_heap_end = chip_has_heap ? LENGTH(sram) & ~7 : chip_data_end;
    PROVIDE(end = chip_data_end + 64);
    PROVIDE(_end = chip_data_end + 64);

    .data_bank1 0x2000 : { KEEP(*(.data_bank1)) } :banks
    .text_bank1 0x2000 + SIZEOF(.data_bank1) : { KEEP(*(.text_bank1)) } :banks
    .data_bank2 0x4000 : { KEEP(*(.data_bank2)) } :banks
    .text_bank2 0x4000 + SIZEOF(.data_bank2) : { KEEP(*(.text_bank2)) } :banks
    .data_bank3 0x6000 : { KEEP(*(.data_bank3)) } :banks
    .text_bank3 0x6000 + SIZEOF(.data_bank3) : { KEEP(*(.text_bank3)) } :banks
    chip_bank1_bytes = SIZEOF(.data_bank1) + SIZEOF(.text_bank1);
    chip_bank2_bytes = SIZEOF(.data_bank2) + SIZEOF(.text_bank2);
    chip_bank3_bytes = SIZEOF(.data_bank3) + SIZEOF(.text_bank3);
    chip_banks_start = chip_bank1_bytes ? 0x2000 : chip_bank2_bytes ? 0x4000 : 0x6000;
    chip_banks_end = chip_bank3_bytes ? 0x6000 + chip_bank3_bytes
                   : chip_bank2_bytes ? 0x4000 + chip_bank2_bytes
                   : chip_bank1_bytes ? 0x2000 + chip_bank1_bytes : 0;
    ASSERT(!chip_banks_end || chip_data_end + (chip_has_heap ? 0 : 64) <= chip_banks_start,
           "the program does not fit in a core's 32 KB: its code and data reach a bank's section")
    ASSERT(chip_banks_end <= (chip_has_heap ? chip_heap_end : chip_stack_top),
           "the program does not fit in a core's 32 KB: a bank's section reaches the stack")

    /* Empty, but it makes ld count the banks among what is used. */
    .heap ALIGN(MAX(chip_data_end, chip_has_heap ? chip_banks_end : 0), 8) (NOLOAD) : {
        chip_heap_start = .;
    } >sram :NONE

    /* One copy for all cores, where the eSDK has it. */
    .shared_dram : { KEEP(*(shared_dram .shared_dram)) } >dram :dram

    /DISCARD/ : { *(.eh_frame .init .fini) }
}
