#include "host/twin/structs.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static bool is_users(Dwarf_Die *type)
{
    const char *const file = dwarf_decl_file(type);
    return file && !strstr(file, "/usr/include/") && !strstr(file, "/lib/gcc/") &&
           !strstr(file, "/lib/epimesh/") && !strstr(file, "/epimesh/chip/") &&
           !strstr(file, "epiphany-elf/include/");
}

static void write_struct(const char *name, Dwarf_Die *type, FILE *out)
{
    Dwarf_Die member;
    if (!name || dwarf_bytesize(type) <= 0 || !is_users(type) || dwarf_child(type, &member) != 0)
        return;
    fprintf(out, "struct %s %d", name, dwarf_bytesize(type));
    do {
        Dwarf_Attribute place;
        Dwarf_Word offset;
        if (dwarf_tag(&member) == DW_TAG_member && dwarf_diename(&member) &&
            dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &place), &offset) == 0)
            fprintf(out, " %s=%u", dwarf_diename(&member), (unsigned)offset);
    } while (dwarf_siblingof(&member, &member) == 0);
    fputc('\n', out);
}

static void write_entry(Dwarf_Die *entry, FILE *out)
{
    Dwarf_Die type;
    if (dwarf_tag(entry) == DW_TAG_structure_type)
        write_struct(dwarf_diename(entry), entry, out);
    else if (dwarf_tag(entry) == DW_TAG_typedef && dwarf_peel_type(entry, &type) == 0 &&
             dwarf_tag(&type) == DW_TAG_structure_type && !dwarf_diename(&type))
        write_struct(dwarf_diename(entry), &type, out);
}

void host_structs_list(const char *program, FILE *out)
{
    const int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    Dwarf *const debug = dwarf_begin(fd, DWARF_C_READ);
    Dwarf_Die root, entry;
    for (Dwarf_CU *unit = NULL;
         debug && dwarf_get_units(debug, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        /* Our own libraries are the only code that is compiled from these folders. */
        const char *const source = root.addr ? dwarf_diename(&root) : NULL;
        if (!source || strstr(source, "libshmem/") || strstr(source, "host/sdk/"))
            continue;
        for (int end = dwarf_child(&root, &entry); !end; end = dwarf_siblingof(&entry, &entry))
            write_entry(&entry, out);
    }
    dwarf_end(debug);
    close(fd);
}
