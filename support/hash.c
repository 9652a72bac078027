#include "support/hash.h"

#if __has_include(<xxhash.h>)

/* Compiled in, so that the library links the C runtime only. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

#else

#include <string.h>

/* Slower, but pip can then build the Python package with a compiler alone. Each step is one to one,
 * so a change to any one word changes the hash. */
static uint64_t absorb(uint64_t state, uint64_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    state = (state ^ word) * golden_ratio;
    return state ^ state >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const char *next = bytes;
    uint64_t state = absorb(1, length), word;
    for (; length >= sizeof word; next += sizeof word, length -= sizeof word) {
        memcpy(&word, next, sizeof word);
        state = absorb(state, word);
    }
    word = 0;
    if (length > 0)
        memcpy(&word, next, length);
    return absorb(absorb(state, word), 0);
}

#endif
