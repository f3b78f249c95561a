#include "host/tools/profile/json.h"

#include <stdint.h>
#include <string.h>

/* Of the well-formed character of several bytes that starts here; or 0. */
static size_t sequence_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0xc0 || *text >= 0xf8)
        return 0;
    const size_t length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length
                                                                                         : 0;
}

void host_json_string(FILE *out, const char *text)
{
    putc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs("\\ufffd", out);
        else if (*at < ' ' || strchr("\"\\<>&", *at))
            fprintf(out, "\\u%04x", *at);
        else
            fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    putc('"', out);
}
