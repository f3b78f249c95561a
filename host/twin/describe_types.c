/*
 * Usage: describe-types NATIVE [TWIN] <MENTIONS
 * Writes the lines of sim/segment/sram_map.h that come from debug information.
 *
 * Usage: describe-types NATIVE TWIN --statics
 * Writes "SIDE unit PATH" for each unit, and "SIDE ADDRESS PATH" for each static function in it.
 */
#include <dwarf.h>
#include <stdlib.h>

#include "host/twin/structs.h"

static void write_path(Dwarf_Die *unit)
{
    char *const path = host_source_of(unit);
    printf(" %s\n", path);
    free(path);
}

static int write_static(Dwarf_Die *function, void *side)
{
    Dwarf_Attribute name;
    Dwarf_Die unit; /* of its source: link-time optimization puts the code in another */
    if (dwarf_hasattr_integrate(function, DW_AT_external) ||
        !dwarf_attr_integrate(function, DW_AT_name, &name) ||
        !dwarf_cu_die(name.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL))
        return DWARF_CB_OK;
    Dwarf_Addr base, begin, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &begin, &end)) > 0;) {
        printf("%s %llu", (const char *)side, (unsigned long long)begin);
        write_path(&unit);
    }
    return DWARF_CB_OK;
}

static void write_statics(char *side, Dwarf *debug)
{
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         debug && dwarf_get_units(debug, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        if (!root.addr || !dwarf_haschildren(&root))
            continue;
        printf("%s unit", side);
        write_path(&root);
        dwarf_getfuncs(&root, write_static, side, 0);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 4)
        return 2;
    struct host_program native = host_program_open(argv[1], false);
    struct host_program twin = host_program_open(argv[2], true);
    if (argc == 4) {
        write_statics((char[]){"native"}, native.debug);
        write_statics((char[]){"twin"}, twin.debug);
    } else {
        host_structs_list(&twin, stdout);
        host_structs_find_shared(&native, &twin, stdin, stdout);
        host_objects_list(&native, &twin, stdout);
    }
    host_program_close(&native);
    host_program_close(&twin);
    return fflush(stdout) != 0;
}
