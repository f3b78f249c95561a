/* Printing on the host from a core, under the name that COPRTHR gave it. */
#ifndef HOST_STDIO_H
#define HOST_STDIO_H

#ifdef __cplusplus
extern "C" {
#endif

int host_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif

#endif
