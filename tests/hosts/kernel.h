/* The arguments of kernel.c's functions. They hold a pointer, as COPRTHR programs' do. */
#ifndef TESTS_HOSTS_KERNEL_H
#define TESTS_HOSTS_KERNEL_H

#include <stdint.h>

struct arguments {
    union {
        int32_t *numbers;
        uint64_t for_a_wide_host;
    };
    int32_t factor;
};

void scale(struct arguments *arguments);
void crash(void *nothing);

#endif
