#ifndef SIM_UTIL_HASH_H
#define SIM_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

/* FNV-1a. Begin with 0, and pass one result to the next call. */
static inline uint64_t sim_hash(uint64_t hash, const void *data, size_t bytes)
{
    const uint64_t basis = UINT64_C(0xcbf29ce484222325);
    hash ^= basis;
    for (size_t i = 0; i < bytes; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): bytes of wider words
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return hash ^ basis;
}

#endif
