/*
 * The eSDK's fast.ldf: as internal.ld, but with newlib's code in DRAM. Our library reaches the
 * string functions by short calls, so they stay.
 */
INCLUDE internal.ld

PHDRS
{
    far PT_LOAD FLAGS(6);
}

SECTIONS
{
    .far_code 0x8e000000 : {
        *libm.a:*(.text .text.* .rodata .rodata.*)
        EXCLUDE_FILE(*-mem*.o *-strlen.o *-strncmp.o) *libc.a:*(.text .text.* .rodata .rodata.*)
    } :far
}
