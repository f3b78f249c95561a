/* Small things that all of host/ needs. */
#ifndef HOST_UTIL_UTIL_H
#define HOST_UTIL_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "sim/segment/segment.h"
#include "sim/util/string.h"

/* Prints "epimesh: " and one line on standard error. Not for use while output is being relayed. */
void host_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These end the process with one line if memory has run out. Allocated memory is zeroed. */
void *host_check_memory(void *memory) __attribute__((returns_nonnull));
void *host_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *host_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Whether all of `text` is a decimal number from `least` to `most`. */
bool host_parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number);

/* The same for two numbers up to `most`, with one of `separators` between them: "4x4", "1,2". */
bool host_parse_pair(const char *text, const char *separators, uint32_t most, uint32_t *first,
                     uint32_t *second);

/* Lists of words end with null, as argv and environ do. A null list is empty. */
size_t host_count_words(char *const *words);
void host_free_words(char **words);

/* Whether two words, each NAME or NAME=VALUE, have the same name. */
bool host_same_name(const char *a, const char *b);

/* The value of that name in a list of NAME=VALUE, or null. */
const char *host_value_in(char *const *words, const char *name);

/* Writes a word so that a shell, or wordexp, reads it back. */
void host_print_quoted(FILE *out, const char *word);

/* Closes `*fd` unless it is -1, and makes it -1. */
void host_close(int *fd);
void host_close_all(int *fds, size_t count);

/* The start of a small file, such as one of /proc, which this closes. Empty if `fd` is -1. */
struct sim_string host_read_start(int fd);

/* Opens /dev/null over those of descriptors 0 to 2 that are closed, so that nothing lands there. */
void host_fill_standard_descriptors(void);

/* Assigning to this adds an element to an array, which starts as null with a count of 0. */
#define HOST_APPEND(array, count)                                                                  \
    (*((array) = host_make_room(array, count, sizeof *(array)), &(array)[(count)++]))
void *host_make_room(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Goes through a LIST_HEAD whose entries are named `link`. */
#define HOST_FOR_EACH(each, list)                                                                  \
    for (__auto_type(each) = LIST_FIRST(list); each; (each) = LIST_NEXT(each, link))

/* Bytes that grow at the end. Zeroed, it is empty. */
struct host_bytes {
    char *data;
    size_t size, capacity;
};

void host_bytes_append(struct host_bytes *bytes, const void *data, size_t size);
void host_bytes_free(struct host_bytes *bytes);

#endif
