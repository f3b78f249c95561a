/* Computation for the estimate of instructions. -DKERNEL=NAME chooses one, and prints its result.
 */
#include <stdio.h>

#ifndef KERNEL
#define KERNEL doubles
#endif

enum {
    SIDE = 24,
    COUNT = 300,
};

int doubles(void), powers(void), remainders(void), sorting(void), vectorized(void);

int doubles(void)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        const double x = (i + 0.5) / COUNT;
        sum += 4 / (1 + x * x); /* the costliest */
    }
    return (int)sum;
}

int powers(void)
{
    static volatile unsigned modulus = 1009;
    unsigned long long power = 1;
    for (int i = 0; i < COUNT; i++)
        power = power * 11 % modulus;
    return (int)power;
}

int remainders(void)
{
    int primes = 0;
    for (int n = 2; n < 10 * COUNT; n++) {
        int divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0)
            divisor++;
        primes += divisor * divisor > n;
    }
    return primes;
}

int sorting(void)
{
    static unsigned sorted[COUNT];
    unsigned next = 1;
    for (int i = 0; i < COUNT; i++) {
        next = next * 1103515245 + 12345;
        int at = i;
        for (; at > 0 && sorted[at - 1] > next; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    return (int)(sorted[COUNT / 2] >> 16);
}

/* The chip's compiler does two columns at a time. */
int vectorized(void)
{
    static float a[SIDE][SIDE], product[SIDE][SIDE];
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            a[i][j] = (float)(i - j);
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            float sum = 0;
            for (int k = 0; k < SIDE; k++)
                sum += a[i][k] * a[k][j];
            product[i][j] = sum;
        }
    }
    return (int)product[3][4];
}

int main(void)
{
    printf("%d\n", KERNEL());
    return 0;
}
