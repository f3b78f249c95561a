#include "host/tools/report/image.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/util.h"

static bool is_system(const char *path)
{
    return strncmp(path, "/usr/lib", strlen("/usr/lib")) == 0 ||
           strncmp(path, "/lib", strlen("/lib")) == 0;
}

int report_find_debuginfo(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                          const char *path, const char *link, GElf_Word crc, char **found)
{
    /* The system's debug files take a second to inflate, and their lines help nobody. */
    if (!link || !path || is_system(path) || getenv("DEBUGINFOD_URLS"))
        return -1;
    return dwfl_standard_find_debuginfo(module, user, name, base, path, link, crc, found);
}

struct report_image *report_image_open(const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = report_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct report_image *image = host_allocate(1, sizeof *image);
    image->name = host_format("%s", basename(path));
    image->is_system = is_system(path);
    image->session = dwfl_begin(&callbacks);
    if (image->session)
        image->module = dwfl_report_elf(image->session, path, path, -1, 0, true);
    if (!image->module) {
        report_image_close(image);
        return NULL;
    }
    dwfl_report_end(image->session, NULL, NULL);
    dwfl_module_info(image->module, NULL, &image->begin, &image->end, NULL, NULL, NULL, NULL);
    return image;
}

void report_image_close(struct report_image *image)
{
    if (!image)
        return;
    dwfl_end(image->session);
    free(image->name);
    free(image);
}

struct report_symbol report_image_symbol(struct report_image *image, uint64_t address)
{
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name =
        dwfl_module_addrinfo(image->module, address, &offset, &symbol, NULL, NULL, NULL);
    if (name && offset < symbol.st_size)
        return (struct report_symbol){name, address - offset, symbol.st_size};
    /* libdwfl prefers a linker's mark, which has no size, to a static at the same address. */
    for (int i = 1; name && offset == 0 && i < dwfl_module_getsymtab(image->module); i++) {
        GElf_Addr at;
        const char *other =
            dwfl_module_getsym_info(image->module, i, &symbol, &at, NULL, NULL, NULL);
        if (other && GELF_ST_TYPE(symbol.st_info) != STT_TLS && address - at < symbol.st_size)
            return (struct report_symbol){other, at, symbol.st_size};
    }
    return (struct report_symbol){0};
}

/* The C++ runtime is there wherever C++ programs run, so it need not be a dependency. */
static char *demangle(const char *symbol)
{
    static char *(*demangler)(const char *, char *, size_t *, int *);
    if (!demangler) {
        void *runtime = dlopen("libstdc++.so.6", RTLD_LAZY);
        if (runtime)
            *(void **)&demangler = dlsym(runtime, "__cxa_demangle");
    }
    return demangler ? demangler(symbol, NULL, NULL, NULL) : NULL;
}

bool report_function_is_main(const char *symbol)
{
    return symbol && (strcmp(symbol, "main") == 0 || strcmp(symbol, "MAIN__") == 0);
}

void report_print_symbol(FILE *out, const char *symbol)
{
    char *plain = strncmp(symbol, "_Z", 2) ? NULL : demangle(symbol);
    if (plain)
        fputs(plain, out);
    else
        fprintf(out, "%.*s", (int)strcspn(symbol, ".@"), symbol);
    free(plain);
}
