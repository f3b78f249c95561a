/*
 * Goes before a core's linker script in the trial link. It takes away what the chip would not have,
 * or would have in another size, so that the addresses which follow code are lower bounds. The few
 * bytes of crti.o stay, since the eSDK's scripts start the program where .init starts.
 */
SECTIONS
{
    .native_code 0x10000000 : { INPUT_SECTION_FLAGS(SHF_EXECINSTR) EXCLUDE_FILE(*crti.o) *(*) }
    .native_data 0x10800000 : {
        *(.got* .note* .tm_clone_table .eh_frame* .gcc_except_table*)
        KEEP(*(.preinit_array .init_array* .fini_array* .ctors* .dtors*))
    }
    . = 0;
}
