/* A matrix product on one core, at SRAM's literal addresses, at its global ones, and in variables.
 */
#include <stdio.h>
#include <time.h>

#include "rounds.h"

#ifdef __epiphany__ /* The twin must link, but never runs. */
#define clock() ((clock_t)0)
#endif

enum {
    SIDE = 32
};

typedef float matrix[SIDE][SIDE];

/* Inlined, so that each place has instructions of its own, as it would in a program. */
static inline __attribute__((always_inline)) int measure(const char *name, matrix a, matrix b,
                                                         matrix c)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        a[i / SIDE][i % SIDE] = (float)i;
        b[i / SIDE][i % SIDE] = i / SIDE == i % SIDE ? 2 : 0;
    }
    for (long rounds = 1; rounds > 0;) {
        const clock_t start = clock(); /* the CPU's time, since nothing here waits */
        for (long round = 0; round < rounds; round++) {
            for (int i = 0; i < SIDE; i++)
                for (int j = 0; j < SIDE; j++) {
                    float sum = 0;
                    for (int k = 0; k < SIDE; k++)
                        sum += a[i][k] * b[k][j];
                    c[i][j] = sum;
                }
            __asm__ volatile("" : : : "memory");
        }
        const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        const double each = seconds / (double)rounds;
        rounds = next_rounds(rounds, seconds);
        if (rounds == 0)
            printf("%s %g\n", name, each);
    }
    return c[SIDE - 1][1] != 2 * a[SIDE - 1][1];
}

/* Two programs, since a core has no room for six matrices. */
int main(void)
{
#ifdef IN_VARIABLES
    static matrix a, b, c;
    return measure("variables", a, b, c);
#else
    return measure("literal", (void *)0x4000, (void *)0x5000, (void *)0x6000) |
           measure("global", (void *)0x80804000, (void *)0x80805000, (void *)0x80806000);
#endif
}
