#include "libshmem/port/epiphany/libc/format.h"

#include <stdbool.h>
#include <stdint.h>

#include "libshmem/port/epiphany/libc/digits.h"

enum {
    LOWER_CASE = 'a' - 'A',
    FRACTION_BITS = 52,
    EXPONENT_MASK = 0x7ff,
    EXPONENT_BIAS = 1023,
};

/* A conversion as it was written, and then what it prints, in order. */
struct field {
    bool left, zeros, alternate, upper;
    int width, precision; /* which is negative if there is none */
    int size;             /* of an integer argument */
    char sign, radix;     /* or 0; the radix follows a '0' */
    const char *text;     /* `whole` characters of this, in place of a number */
    int whole, decimals;  /* how many digits stand before and after the point */
    bool has_point, has_exponent;
    int exponent;
    struct digits digits;
};

static void put(struct format_sink *sink, int character)
{
    if (sink->put)
        sink->put(sink, (char)character);
    sink->count++;
}

static void repeat(struct format_sink *sink, int character, int times)
{
    for (; times > 0; times--)
        put(sink, character);
}

static void put_letter(struct format_sink *sink, const struct field *field, int letter)
{
    put(sink, field->upper ? letter - LOWER_CASE : letter);
}

static void put_digits(struct format_sink *sink, const struct field *field,
                       const struct digits *digits, int before_point, int count)
{
    for (int at = digits->point - before_point; count > 0; count--, at++) {
        const int digit = at >= 0 && at < digits->count ? digits->digit[at] : 0;
        if (digit < 10)
            put(sink, '0' + digit);
        else
            put_letter(sink, field, 'a' - 10 + digit);
    }
}

static void put_body(struct format_sink *sink, const struct field *field, int zeros)
{
    if (field->sign)
        put(sink, field->sign);
    if (field->radix) {
        put(sink, '0');
        put(sink, field->radix);
    }
    if (field->text) {
        for (int at = 0; at < field->whole; at++)
            put(sink, field->text[at]);
        return;
    }
    repeat(sink, '0', zeros);
    put_digits(sink, field, &field->digits, field->whole, field->whole);
    repeat(sink, '.', field->has_point);
    put_digits(sink, field, &field->digits, 0, field->decimals);
    if (field->has_exponent) {
        const bool negative = field->exponent < 0;
        struct digits digits;
        chip_digits_of_integer(&digits, (unsigned)(negative ? -field->exponent : field->exponent),
                               10);
        put_letter(sink, field, 'e');
        put(sink, negative ? '-' : '+');
        const int count = digits.point < 2 ? 2 : digits.point;
        put_digits(sink, field, &digits, count, count);
    }
}

static void put_field(struct format_sink *sink, const struct field *field)
{
    struct format_sink counter = {0};
    put_body(&counter, field, 0);
    const int padding = field->width - (int)counter.count;
    const int zeros = field->zeros && !field->left && !field->text ? padding : 0;
    repeat(sink, ' ', field->left ? 0 : padding - zeros);
    put_body(sink, field, zeros);
    repeat(sink, ' ', field->left ? padding : 0);
}

static void set_integer(struct field *field, char conversion, va_list *arguments)
{
    const bool is_signed = conversion == 'd' || conversion == 'i';
    uint64_t value;
    if (field->size == sizeof value) {
        value = va_arg(*arguments, uint64_t);
    } else {
        const int unused_bits = 32 - 8 * field->size;
        const uint32_t high = va_arg(*arguments, unsigned) << unused_bits;
        value = is_signed ? (uint64_t)((int32_t)high >> unused_bits) : high >> unused_bits;
    }
    if (!is_signed) {
        field->sign = 0;
    } else if ((int64_t)value < 0) {
        field->sign = '-';
        value = -value;
    }

    const int base = conversion == 'o' ? 8 : conversion == 'x' ? 16 : 10;
    chip_digits_of_integer(&field->digits, value, base);
    if (field->precision < 0)
        field->precision = 1;
    else
        field->zeros = false;
    const int needed = field->digits.point + (field->alternate && base == 8);
    field->whole = needed > field->precision ? needed : field->precision;
    if (field->alternate && base == 16 && value)
        field->radix = field->upper ? 'X' : 'x';
}

static void set_real(struct field *field, char conversion, double value)
{
    const union {
        double real;
        uint64_t bits;
    } number = {value};
    const uint64_t hidden_bit = UINT64_C(1) << FRACTION_BITS;
    const uint64_t fraction = number.bits & (hidden_bit - 1);
    const int exponent = (int)(number.bits >> FRACTION_BITS) & EXPONENT_MASK;
    if ((int64_t)number.bits < 0)
        field->sign = '-';
    if (exponent == EXPONENT_MASK) {
        field->text = &"infnanINFNAN"[(field->upper ? 6 : 0) + (fraction ? 3 : 0)];
        field->whole = 3;
        return;
    }

    struct digits *digits = &field->digits;
    chip_digits_of_integer(digits, exponent ? fraction | hidden_bit : fraction, 10);
    chip_digits_scale(digits, (exponent ? exponent : 1) - EXPONENT_BIAS - FRACTION_BITS);
    if (digits->count == 0)
        digits->point = 1;

    int decimals = field->precision < 0 ? 6 : field->precision;
    if (conversion == 'g' && decimals > 0)
        decimals--;
    chip_digits_round(digits, decimals + (conversion == 'f' ? digits->point : 1));
    field->exponent = digits->point - 1;
    field->has_exponent =
        conversion == 'e' ||
        (conversion == 'g' && (field->exponent < -4 || field->exponent > decimals));
    if (field->has_exponent)
        digits->point = 1;
    if (conversion == 'g')
        decimals = (field->alternate ? decimals + 1 : digits->count) - digits->point;
    field->whole = digits->point > 1 ? digits->point : 1;
    field->decimals = decimals;
    field->has_point = decimals > 0 || field->alternate;
}

static const char *parse_number(const char *at, int *number, va_list *arguments)
{
    if (*at == '*') {
        *number = va_arg(*arguments, int);
        return at + 1;
    }
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        *number = *number * 10 + *at - '0';
    return at;
}

/* Returns where the conversion's letter is. */
static const char *parse(const char *at, struct field *field, va_list *arguments)
{
    for (;; at++) {
        if (*at == '-')
            field->left = true;
        else if (*at == '0')
            field->zeros = true;
        else if (*at == '#')
            field->alternate = true;
        else if (*at != '+' && *at != ' ')
            break;
        else if (field->sign != '+')
            field->sign = *at;
    }
    at = parse_number(at, &field->width, arguments);
    if (field->width < 0) {
        field->left = true;
        field->width = -field->width;
    }
    field->precision = -1;
    if (*at == '.')
        at = parse_number(at + 1, &field->precision, arguments);
    for (field->size = sizeof(int);; at++) {
        if (*at == 'h' && field->size > 1)
            field->size >>= 1;
        else if (*at == 'j' || (*at == 'l' && at[-1] == 'l'))
            field->size = sizeof(long long);
        else if (*at == 'l' || *at == 'z' || *at == 't')
            field->size = sizeof(long);
        else if (*at != 'L') /* long double is double */
            return at;
    }
}

static void convert(struct format_sink *sink, struct field *field, char letter, va_list *arguments)
{
    field->upper = !(letter & LOWER_CASE);
    char conversion = (char)(letter | LOWER_CASE);
    if (conversion == 'p') {
        field->alternate = true;
        field->size = sizeof(void *);
        conversion = 'x';
    }
    if (conversion >= 'e' && conversion <= 'g') {
        set_real(field, conversion, va_arg(*arguments, double));
    } else if (conversion == 'd' || conversion == 'i' || conversion == 'u' || conversion == 'o' ||
               conversion == 'x') {
        set_integer(field, conversion, arguments);
    } else if (conversion == 's') {
        const char *text = va_arg(*arguments, const char *);
        field->sign = 0;
        field->text = text ? text : "(null)";
        while (field->whole != field->precision && field->text[field->whole])
            field->whole++;
    } else { /* %c, and %% or an unknown letter, which stand for themselves */
        if (conversion == 'c')
            letter = (char)va_arg(*arguments, int);
        field->sign = 0;
        field->text = &letter;
        field->whole = 1;
    }
    put_field(sink, field);
}

int chip_format(struct format_sink *sink, const char *format, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            put(sink, *at);
            continue;
        }
        struct field field = {0};
        at = parse(at + 1, &field, &rest);
        if (!*at)
            break;
        convert(sink, &field, *at, &rest);
    }
    va_end(rest);
    return (int)sink->count;
}
