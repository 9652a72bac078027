/* A span is a short run of output. A loop fills it in place or, when stores are to go around the
 * cache, in a buffer that is then streamed out. */
#ifndef WEFT_BENCHMARKS_HAND_FUSED_SPAN_H
#define WEFT_BENCHMARKS_HAND_FUSED_SPAN_H

#include "hand_fused.h"

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

enum { LINE_BYTES = 64, SPAN_BYTES = 512 };
enum { SPAN_FLOATS = SPAN_BYTES / sizeof(float), SPAN_DOUBLES = SPAN_BYTES / sizeof(double) };

typedef union span {
    _Alignas(LINE_BYTES) float floats[SPAN_FLOATS];
    double doubles[SPAN_DOUBLES];
} span;

static inline size_t smaller(size_t first, size_t second)
{
    return first < second ? first : second;
}

/* As many floats as fit, such that the next span starts a cache line. */
static inline size_t span_length(const float *destination, size_t remaining)
{
    return smaller(remaining, SPAN_FLOATS - (uintptr_t)destination % LINE_BYTES / sizeof(float));
}

static inline void *span_begin(const job *work, span *buffer, void *destination)
{
    return work->streaming ? buffer : destination;
}

static inline void stream_line(char *destination, const char *source)
{
#if defined(__AVX512F__)
    _mm512_stream_si512((void *)destination, _mm512_loadu_si512(source));
#elif defined(__AVX__)
    for (size_t at = 0; at < LINE_BYTES; at += sizeof(__m256i))
        _mm256_stream_si256((void *)(destination + at),
                            _mm256_loadu_si256((const void *)(source + at)));
#elif defined(__SSE2__)
    for (size_t at = 0; at < LINE_BYTES; at += sizeof(__m128i))
        _mm_stream_si128((void *)(destination + at), _mm_loadu_si128((const void *)(source + at)));
#else
    memcpy(destination, source, LINE_BYTES);
#endif
}

/* The barrier that ends a parallel loop orders these stores. */
static inline void span_end(const job *work, const span *buffer, void *destination, size_t bytes)
{
    if (!work->streaming)
        return;
    const char *from = (const char *)buffer;
    char *to = destination;
    size_t at = smaller(bytes, -(uintptr_t)to % LINE_BYTES);
    if (at > 0)
        memcpy(to, from, at);
    for (; at + LINE_BYTES <= bytes; at += LINE_BYTES)
        stream_line(to + at, from + at);
    if (at < bytes)
        memcpy(to + at, from + at, bytes - at);
}

#endif
