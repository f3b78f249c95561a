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
