#ifndef SIM_UTIL_HASH_H
#define SIM_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

/* Of a text without its numbers, decimal or 0x, which differ from one PE to the next. */
static inline uint64_t sim_hash_words(uint64_t hash, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "0123456789");
        hash = sim_hash(hash, text, length);
        text += length;
        text += strspn(text, "0123456789abcdefx");
    }
    return hash;
}

#endif
