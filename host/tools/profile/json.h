/* Text from the user's program, as JSON. */
#ifndef HOST_TOOLS_PROFILE_JSON_H
#define HOST_TOOLS_PROFILE_JSON_H

#include <stdio.h>

/* Quoted, and safe inside an HTML script element too. A byte that is not UTF-8 becomes U+FFFD. */
void host_json_string(FILE *out, const char *text);

#endif
