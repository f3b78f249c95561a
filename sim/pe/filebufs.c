/*
 * Lists a C++ program's file streams, which libstdc++ does not, so that they can be flushed when
 * the job ends early. oshc++ links this into the program, where it overrides the constructors and
 * the destructor that every std::filebuf passes through, and then calls the library's own.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "sim/pe/streams.h"

#define OVERRIDES(name) __asm__(name) SIM_INTERPOSES

/* A filebuf has a member of type __basic_file<char>, whose constructor is given another member. */
#define CONSTRUCT_FILE "_ZNSt12__basic_fileIcEC1EP15pthread_mutex_t"
#define DESTROY_FILE "_ZNSt12__basic_fileIcED1Ev"
#define MOVE_FILEBUF "_ZNSt13basic_filebufIcSt11char_traitsIcEEC1EOS2_"
#define MOVE_WFILEBUF "_ZNSt13basic_filebufIwSt11char_traitsIwEEC1EOS2_"

void construct_file(char *file, const char *lock) OVERRIDES(CONSTRUCT_FILE);
void destroy_file(char *file) OVERRIDES(DESTROY_FILE);
void move_filebuf(char *filebuf, char *from) OVERRIDES(MOVE_FILEBUF);
void move_wfilebuf(char *filebuf, char *from) OVERRIDES(MOVE_WFILEBUF);

/* Calls the virtual sync, so it serves for wide streams too. */
extern int
pubsync(char *streambuf) __asm__("_ZNSt15basic_streambufIcSt11char_traitsIcEE7pubsyncEv");

/* The base class of a filebuf. That other member follows it. */
struct streambuf {
    void *vtable;
    char *get_begin, *get_next, *get_end, *put_begin, *put_next, *put_end;
    void *locale;
};

/* Entries are reused and never freed, so the list needs no lock, even across a fork. */
struct entry {
    char *file; /* null if it is free */
    struct entry *next;
};

static struct entry *entries;
static size_t file_offset; /* in a filebuf; 0 until one has been constructed */

static void *library_function(void **cache, const char *name)
{
    void *function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (!function)
        function = dlsym(RTLD_NEXT, name);
    if (!function) /* the program has libstdc++ in it, and ours has hidden that definition */
        function = dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), name);
    __atomic_store_n(cache, function, __ATOMIC_RELAXED);
    return function;
}

static bool replace(char *old, char *new)
{
    for (struct entry *entry = __atomic_load_n(&entries, __ATOMIC_ACQUIRE); entry;
         entry = entry->next) {
        char *expected = __atomic_load_n(&entry->file, __ATOMIC_RELAXED);
        if (expected == old && __atomic_compare_exchange_n(&entry->file, &expected, new, false,
                                                           __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

static void add(char *file)
{
    struct entry *const entry = replace(NULL, file) ? NULL : calloc(1, sizeof *entry);
    if (!entry)
        return;
    entry->file = file;
    while (!__atomic_compare_exchange_n(&entries, &entry->next, entry, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

void construct_file(char *file, const char *lock)
{
    static void *own;
    ((__typeof__(&construct_file))library_function(&own, CONSTRUCT_FILE))(file, lock);
    if (!lock)
        return;
    __atomic_store_n(&file_offset, (size_t)(file - lock) + sizeof(struct streambuf),
                     __ATOMIC_RELAXED);
    add(file);
}

void destroy_file(char *file)
{
    static void *own;
    replace(file, NULL);
    ((__typeof__(&destroy_file))library_function(&own, DESTROY_FILE))(file);
}

static void move(void *constructor, char *filebuf, char *from)
{
    ((__typeof__(&move_filebuf))constructor)(filebuf, from);
    const size_t offset = __atomic_load_n(&file_offset, __ATOMIC_RELAXED);
    if (offset)
        add(filebuf + offset);
}

void move_filebuf(char *filebuf, char *from)
{
    static void *own;
    move(library_function(&own, MOVE_FILEBUF), filebuf, from);
}

void move_wfilebuf(char *filebuf, char *from)
{
    static void *own;
    move(library_function(&own, MOVE_WFILEBUF), filebuf, from);
}

void epimesh_flush_filebufs(void)
{
    for (const struct entry *entry = entries; entry; entry = entry->next)
        if (entry->file)
            pubsync(entry->file - file_offset);
}
