/*
 * The eSDK's legacy.ldf: as fast.ld, but the program's own code and variables are in DRAM too, and
 * so all cores have the one copy. Our library and the stack stay in SRAM.
 */
INCLUDE fast.ld

SECTIONS
{
    .far_program ALIGN(8) : {
        EXCLUDE_FILE(*libshmem.a:* *libgcc.a:* *libc.a:*) *(.text .text.* .rodata .rodata.*)
        EXCLUDE_FILE(*libshmem.a:* *libgcc.a:* *libc.a:*) *(.data .data.* .bss .bss.* COMMON)
    } :far
}
