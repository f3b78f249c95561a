/* A JSON writer. It supplies the quotes, commas and brackets. */
#ifndef HOST_UTIL_JSON_H
#define HOST_UTIL_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct host_json {
    FILE *out;
    bool compact;    /* no spaces */
    unsigned depth;  /* how many objects and arrays are open; at most 32 */
    uint32_t arrays; /* bit N is set if the one at depth N + 1 is an array */
    bool needs_comma;
};

/* `name` is null within an array and at the top. It is our own, and is not escaped. */
void host_json_object(struct host_json *json, const char *name);
void host_json_array(struct host_json *json, const char *name);
void host_json_end(struct host_json *json);

void host_json_number(struct host_json *json, const char *name, uint64_t value);
void host_json_thousandths(struct host_json *json, const char *name, uint64_t count);
void host_json_real(struct host_json *json, const char *name, double value, int decimals);
void host_json_bool(struct host_json *json, const char *name, bool value);

/* Safe inside an HTML script element too. A byte that is not UTF-8 becomes U+FFFD. Null is null. */
void host_json_string(struct host_json *json, const char *name, const char *text);

#endif
