/* A number as digits, made by doubling and halving alone: the core cannot divide. */
#ifndef PORT_EPIPHANY_DIGITS_H
#define PORT_EPIPHANY_DIGITS_H

#include <stdint.h>

enum {
    DIGITS_MOST = 48 /* later ones are dropped, which leaves at least 40 right */
};

/* 0.ddd times the base to the power `point`. The first digit is not 0; zero has none. */
struct digits {
    int count, point;
    uint8_t digit[DIGITS_MOST];
};

void chip_digits_of_integer(struct digits *digits, uint64_t value, int base);
/* These two are decimal. Scaling multiplies by 2 to the `exponent`; ties round to even. */
void chip_digits_scale(struct digits *digits, int exponent);
void chip_digits_round(struct digits *digits, int keep);

#endif
