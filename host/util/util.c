#include "host/util/util.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/util/size.h"

void host_complain(const char *format, ...)
{
    char line[4 * SIM_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "epimesh: %s\n", line);
}

void *host_check_memory(void *memory)
{
    if (!memory) {
        host_complain("out of memory");
        _exit(SIM_EXIT_FAILURE);
    }
    return memory;
}

void *host_allocate(size_t count, size_t size)
{
    return host_check_memory(calloc(size_max(count, 1), size));
}

char *host_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return host_check_memory(length < 0 ? NULL : text);
}

/* Returns where the digits end, or null if there are none or too many. */
static const char *read_digits(const char *text, uint64_t most, uint64_t *number)
{
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && *number <= most ? end : NULL;
}

bool host_parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *end = read_digits(text, most, number);
    return end && *end == '\0' && *number >= least;
}

bool host_parse_pair(const char *text, const char *separators, uint32_t most, uint32_t *first,
                     uint32_t *second)
{
    uint64_t left = 0;
    uint64_t right = 0;
    const char *end = read_digits(text, most, &left);
    if (!end || *end == '\0' || !strchr(separators, *end) ||
        !host_parse_number(end + 1, 0, most, &right))
        return false;
    *first = (uint32_t)left;
    *second = (uint32_t)right;
    return true;
}

size_t host_count_words(char *const *words)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

void host_free_words(char **words)
{
    for (char **word = words; word && *word; word++)
        free(*word);
    free(words);
}

bool host_same_name(const char *a, const char *b)
{
    const size_t length = strcspn(a, "=");
    return strncmp(a, b, length) == 0 && (b[length] == '=' || b[length] == '\0');
}

const char *host_value_in(char *const *words, const char *name)
{
    for (; words && *words; words++)
        if (host_same_name(name, *words) && (*words)[strlen(name)])
            return *words + strlen(name) + 1;
    return NULL;
}

void host_print_quoted(FILE *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=/.,:@%";
    const char *const quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, out);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", out) : fputc(*word, out);
    fputs(quote, out);
}

void host_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void host_close_all(int *fds, size_t count)
{
    while (count > 0)
        host_close(&fds[--count]);
}

struct sim_string host_read_start(int fd)
{
    struct sim_string start = {""};
    if (fd >= 0 && read(fd, start.text, sizeof start.text - 1) < 0)
        *start.text = '\0';
    host_close(&fd);
    return start;
}

void host_fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDWR);
}

/* The array is full whenever its count is a power of two. */
void *host_make_room(void *array, size_t count, size_t size)
{
    return host_check_memory(
        count & (count - 1) ? array : reallocarray(array, size_max(2 * count, 1), size));
}

void host_bytes_append(struct host_bytes *bytes, const void *data, size_t size)
{
    if (size == 0)
        return;
    if (size > bytes->capacity - bytes->size) {
        bytes->capacity = size_max(size_add(bytes->size, size), size_multiply(bytes->capacity, 2));
        bytes->data = host_check_memory(realloc(bytes->data, bytes->capacity));
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void host_bytes_free(struct host_bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct host_bytes){0};
}
