#include "host/util/json.h"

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

/* A trace has millions of short pieces, and fputs or fprintf for each would double its time. */
static void put_text(FILE *out, const char *text)
{
    for (; *text; text++)
        putc_unlocked(*text, out);
}

static void put_digits(FILE *out, uint64_t value)
{
    if (value >= 10)
        put_digits(out, value / 10);
    putc_unlocked('0' + (int)(value % 10), out);
}

/* The top level's members, and the elements of its arrays, have a line each. */
static FILE *begin_value(struct host_json *json, const char *name)
{
    const bool new_line = json->depth == 1 || (json->depth == 2 && !name);
    if (json->needs_comma)
        put_text(json->out, json->compact || new_line ? "," : ", ");
    if (new_line)
        fputs(json->compact || name ? "\n" : "\n  ", json->out);
    if (name) {
        putc_unlocked('"', json->out);
        put_text(json->out, name);
        put_text(json->out, json->compact ? "\":" : "\": ");
    }
    json->needs_comma = true;
    return json->out;
}

static void begin_container(struct host_json *json, const char *name, bool is_array)
{
    putc_unlocked(is_array ? '[' : '{', begin_value(json, name));
    json->arrays |= (uint32_t)is_array << json->depth++;
    json->needs_comma = false;
}

void host_json_object(struct host_json *json, const char *name)
{
    begin_container(json, name, false);
}

void host_json_array(struct host_json *json, const char *name)
{
    begin_container(json, name, true);
}

void host_json_end(struct host_json *json)
{
    const uint32_t bit = UINT32_C(1) << --json->depth;
    fputs(json->arrays & bit ? "]" : json->depth ? "}" : "\n}\n", json->out);
    json->arrays &= ~bit;
    json->needs_comma = true;
}

void host_json_number(struct host_json *json, const char *name, uint64_t value)
{
    put_digits(begin_value(json, name), value);
}

void host_json_thousandths(struct host_json *json, const char *name, uint64_t count)
{
    host_json_number(json, name, count / 1000);
    putc_unlocked('.', json->out);
    for (unsigned unit = 100; unit > 0; unit /= 10)
        put_digits(json->out, count / unit % 10);
}

void host_json_real(struct host_json *json, const char *name, double value, int decimals)
{
    fprintf(begin_value(json, name), "%.*f", decimals, value);
}

void host_json_bool(struct host_json *json, const char *name, bool value)
{
    fputs(value ? "true" : "false", begin_value(json, name));
}

void host_json_string(struct host_json *json, const char *name, const char *text)
{
    FILE *out = begin_value(json, name);
    if (!text) {
        fputs("null", out);
        return;
    }
    putc_unlocked('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs("\\ufffd", out);
        else if (*at < ' ' || strchr("\"\\<>&", *at))
            fprintf(out, "\\u%04x", *at);
        else if (length == 1)
            putc_unlocked(*at, out);
        else
            fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    putc_unlocked('"', out);
}
