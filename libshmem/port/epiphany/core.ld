/*
 * A program for one Epiphany core, all in its 32 KB of SRAM:
 *
 *   | vectors | loader's words | code | data | symmetric heap ... | guard | stack |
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
chip_heap_end = LENGTH(sram) & ~7; /* the stack's guard, of 64 bytes, starts here */
PROVIDE(chip_malloc_bytes = 4K);

PHDRS
{
    sram PT_LOAD FLAGS(6); /* nothing enforces these, and ld warns of RWX */
    dram PT_LOAD FLAGS(6);
}

SECTIONS
{
    ivt_reset 0 : { KEEP(*(chip_vectors)) } >sram :sram

    /* The loader finds these three by name, and fills them in. */
    workgroup_cfg 0x28 : { chip_workgroup = .; KEEP(*(workgroup_cfg)) . = 40; } >sram
    ext_mem_cfg 0x50 : { KEEP(*(ext_mem_cfg)) . = 8; } >sram
    loader_cfg 0x58 : { KEEP(*(loader_cfg)) . = 16; } >sram

    /* Start-up keeps a table of 128 bytes at 0x68: see chip.h. */

    .text 0x100 : {
        *(.text .text.* libgloss_epiphany)
        *(.rodata .rodata.*)
        . = ALIGN(4);
        chip_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
        KEEP(*(.init_array .ctors))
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
    chip_heap_start = ALIGN(8);

    /* One copy for all cores, where the eSDK has it. */
    .shared_dram : { *(shared_dram .shared_dram) } >dram :dram

    /DISCARD/ : { *(.eh_frame .init .fini) }
}
