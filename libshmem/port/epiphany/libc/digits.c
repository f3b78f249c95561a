#include "libshmem/port/epiphany/libc/digits.h"

#include <stdbool.h>

static void double_and_add(struct digits *digits, int base, int carry)
{
    for (int at = digits->count - 1; at >= 0; at--) {
        const int sum = 2 * digits->digit[at] + carry;
        carry = sum >= base;
        digits->digit[at] = (uint8_t)(carry ? sum - base : sum);
    }
    if (!carry)
        return;
    if (digits->count < DIGITS_MOST)
        digits->count++;
    for (int at = digits->count - 1; at > 0; at--)
        digits->digit[at] = digits->digit[at - 1];
    digits->digit[0] = 1;
    digits->point++;
}

static void halve(struct digits *digits)
{
    int kept = 0, rest = 0;
    for (int at = 0; (at < digits->count || rest) && kept < DIGITS_MOST; at++) {
        const int value = rest + (at < digits->count ? digits->digit[at] : 0);
        rest = value & 1 ? 10 : 0;
        if (kept == 0 && value < 2)
            digits->point--;
        else
            digits->digit[kept++] = (uint8_t)(value >> 1);
    }
    digits->count = kept;
}

void chip_digits_of_integer(struct digits *digits, uint64_t value, int base)
{
    digits->count = digits->point = 0;
    for (int bit = 0; bit < 64; bit++, value += value)
        double_and_add(digits, base, (int)(value >> 63));
}

void chip_digits_scale(struct digits *digits, int exponent)
{
    for (; exponent > 0; exponent--)
        double_and_add(digits, 10, 0);
    for (; exponent < 0; exponent++)
        halve(digits);
}

void chip_digits_round(struct digits *digits, int keep)
{
    while (digits->count > 0 && digits->digit[digits->count - 1] == 0)
        digits->count--;
    if (keep >= digits->count)
        return;
    if (keep < 0) {
        digits->count = 0;
        return;
    }
    const bool wins_tie = keep + 1 < digits->count || (keep > 0 && digits->digit[keep - 1] & 1);
    const bool up = digits->digit[keep] + wins_tie > 5;
    while (keep > 0 && digits->digit[keep - 1] == (up ? 9 : 0))
        keep--;
    if (up && keep == 0) {
        digits->digit[keep++] = 0;
        digits->point++;
    }
    if (up)
        digits->digit[keep - 1]++;
    digits->count = keep;
}
