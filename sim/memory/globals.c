#include "sim/memory/globals.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sim/pe/finding.h"
#include "sim/util/loaded.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

enum {
    PAGEMAP_BATCH = 512,
    PAGES_WORTH_ASKING = 4 /* for fewer, looking at them is cheaper than asking the kernel */
};

static const ElfW(Phdr) * header_at(uintptr_t address, uint32_t type)
{
    return sim_loaded_segment(sim_executable(), type, address);
}

bool sim_globals_are_constant(const volatile void *address, size_t bytes)
{
    const ElfW(Phdr) *header = header_at((uintptr_t)address, PT_LOAD);
    if (header && (header->p_flags & PF_W))
        header = header_at((uintptr_t)address, PT_GNU_RELRO);
    return header && size_fits((uintptr_t)address - (sim_executable()->dlpi_addr + header->p_vaddr),
                               bytes, header->p_memsz);
}

bool sim_globals_contain(const void *address)
{
    return address && header_at((uintptr_t)address, PT_LOAD);
}

static uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t count)
{
    for (size_t at = 0; at < count; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size_min(sizeof word, count - at));
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* The linker's hash of the whole program; 0 if it wrote none. */
static uint64_t hash_build_id(const ElfW(Phdr) * notes)
{
    const uintptr_t begin = sim_executable()->dlpi_addr + notes->p_vaddr;
    if (notes->p_type != PT_NOTE || !header_at(begin, PT_LOAD))
        return 0;
    const size_t unit = notes->p_align == 8 ? 8 : 4;
    for (size_t at = 0; size_fits(at, sizeof(ElfW(Nhdr)), notes->p_memsz);) {
        const ElfW(Nhdr) *const note = (const void *)(begin + at);
        const size_t text_at = size_round_up(at + sizeof *note + note->n_namesz, unit);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            return hash_bytes(1, (const void *)(begin + text_at), note->n_descsz);
        at = size_round_up(text_at + note->n_descsz, unit);
    }
    return 0;
}

/* From the file, since in memory it has relocations, and perhaps a debugger's breakpoints. */
static uint64_t hash_loaded_parts(void)
{
    const struct dl_phdr_info *const program = sim_executable();
    uint64_t hash = hash_bytes(1, (const void *)program->dlpi_phdr,
                               program->dlpi_phnum * sizeof *program->dlpi_phdr);
    const int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    for (size_t i = 0; i < program->dlpi_phnum && fd >= 0; i++) {
        const ElfW(Phdr) *const header = &program->dlpi_phdr[i];
        uint8_t bytes[4096];
        /* The ELF header tells where the sections are, which strip changes. */
        size_t at = header->p_offset == 0 ? sizeof(ElfW(Ehdr)) : 0;
        for (; header->p_type == PT_LOAD && at < header->p_filesz; at += sizeof bytes) {
            const ssize_t got = pread(fd, bytes, size_min(sizeof bytes, header->p_filesz - at),
                                      (off_t)(header->p_offset + at));
            hash = hash_bytes(hash, bytes, got > 0 ? (size_t)got : 0);
        }
    }
    if (fd >= 0)
        close(fd);
    return hash;
}

uint64_t sim_globals_fingerprint(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sim_executable()->dlpi_phnum && hash == 0; i++)
        hash = hash_build_id(&sim_executable()->dlpi_phdr[i]);
    return (hash ? hash : hash_loaded_parts()) | 1;
}

/* dlopen adds a library to the global scope, if at all, only after its constructors have run. */
bool sim_globals_can_be_shared(void)
{
    if (header_at((uintptr_t)&sim_self, PT_LOAD))
        return true;
    void *const program = dlopen(NULL, RTLD_LAZY);
    const bool linked = program && dlsym(program, "pshmem_init");
    dlerror();
    return linked;
}

uint64_t sim_globals_find(struct sim_region regions[SIM_REGIONS])
{
    const struct dl_phdr_info *const program = sim_executable();
    const size_t page = (size_t)getpagesize();
    uint64_t total = 0;
    size_t found = 0;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *const header = &program->dlpi_phdr[i];
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
            continue;
        uintptr_t begin = program->dlpi_addr + header->p_vaddr;
        const uintptr_t end = begin + header->p_memsz;
        const ElfW(Phdr) *const relro = header_at(begin, PT_GNU_RELRO);
        if (relro)
            begin = program->dlpi_addr + relro->p_vaddr + relro->p_memsz;
        if (begin >= end)
            continue;
        if (found == SIM_REGIONS) {
            sim_finding(SIM_FINDING_WRITABLE_SEGMENTS,
                        "the program has more than %d writable segments: the variables from "
                        "address %#" PRIxPTR " of its file on are not symmetric",
                        SIM_REGIONS, (uintptr_t)header->p_vaddr);
            break;
        }
        begin = size_round_down(begin, page);
        regions[found] = (struct sim_region){begin, size_round_up(end, page) - begin, total};
        total += regions[found++].bytes;
    }
    return total;
}

/* Not instrumented: the sanitizers keep red zones between globals. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static bool
is_zero(const volatile uintptr_t *words, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        if (words[i] != 0)
            return false;
    return true;
}

__attribute__((no_sanitize("address", "thread", "undefined"))) static void
copy_words(volatile uintptr_t *to, const volatile uintptr_t *from, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof *from; i++)
        to[i] = from[i];
}

/*
 * A store into the window needs new page tables, so a write is quicker; it is raw, to pass the
 * sanitizers. But a wrapper's `ulimit -f` would make that write fatal.
 */
static bool copy_unless_zero(const struct sim_region *region, size_t at, size_t page)
{
    const struct iovec bytes = {(void *)(region->begin + at), page};
    const uint64_t to = sim_region_at(region) + at;
    struct rlimit limit;
    if (is_zero(bytes.iov_base, page))
        return true;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY)
        return syscall(SYS_pwritev, sim_self.segment.fd, &bytes, 1, (long)to, (long)(to >> 32)) ==
               (long)page;
    copy_words((void *)(sim_window_of(sim_self.pe) + region->offset + at), bytes.iov_base, page);
    return true;
}

/* Where the part of the region that has no initial values in the file begins. */
static size_t file_backed_bytes(const struct sim_region *region, size_t page)
{
    const struct dl_phdr_info *const program = sim_executable();
    size_t bytes = 0;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *const header = &program->dlpi_phdr[i];
        const uintptr_t end = program->dlpi_addr + header->p_vaddr + header->p_filesz;
        if (header->p_type == PT_LOAD && end - region->begin <= region->bytes)
            bytes = size_max(bytes, size_round_up(end - region->begin, page));
    }
    return bytes;
}

/* A large .bss is mostly untouched, and the page map says which of its pages are not. */
static bool copy_used_pages(const struct sim_region *region)
{
    const uint64_t present_or_swapped = UINT64_C(3) << 62;
    const size_t page = (size_t)getpagesize();
    const size_t file_backed = file_backed_bytes(region, page);
    const int pagemap = region->bytes - file_backed > PAGES_WORTH_ASKING * page
                            ? open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)
                            : -1;
    bool copied = true;
    for (size_t at = 0; copied && at < region->bytes;) {
        uint64_t entries[PAGEMAP_BATCH];
        const size_t pages = size_min(PAGEMAP_BATCH, (region->bytes - at) / page);
        const off_t first = (off_t)((region->begin + at) / page) * (off_t)sizeof *entries;
        const bool known = pagemap >= 0 && pread(pagemap, entries, pages * sizeof *entries,
                                                 first) == (ssize_t)(pages * sizeof *entries);
        for (size_t i = 0; copied && i < pages; i++, at += page)
            if (at < file_backed || !known || (entries[i] & present_or_swapped))
                copied = copy_unless_zero(region, at, page);
    }
    if (pagemap >= 0)
        close(pagemap);
    return copied;
}

/* Of shared memory, the page map shows only what this process has touched, so ask the file. */
static bool copy_shared_pages(const struct sim_region *region, uint64_t from)
{
    const size_t page = (size_t)getpagesize();
    for (uint64_t at = 0; at < region->bytes; at += page) {
        const off_t data = lseek(sim_self.segment.fd, (off_t)(from + at), SEEK_DATA);
        if (data >= 0)
            at = (uint64_t)data - from;
        if (at >= region->bytes || (data < 0 && errno == ENXIO))
            break;
        if (!copy_unless_zero(region, (size_t)at, page))
            return false;
    }
    return true;
}

/* Nothing that matters may be stored to a global between its copying and the mapping. */
bool sim_globals_share(const struct sim_region *region, uint64_t from, char error[SIM_ERROR_BYTES])
{
    if (!(from ? copy_shared_pages(region, from) : copy_used_pages(region)) ||
        mmap((void *)region->begin, region->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             sim_self.segment.fd, (off_t)sim_region_at(region)) == MAP_FAILED)
        return sim_error(error, "cannot share the program's globals: %s", strerror(errno));
    if (from)
        sim_segment_clear(&sim_self.segment, from, region->bytes);
    return true;
}
