/* What the two words of a wf_array hold. */
#ifndef WEFT_SRC_GRAPH_TAG_H
#define WEFT_SRC_GRAPH_TAG_H

#include <string.h>
#include <weft/types.h>

/* The tag's low byte. Bits 16 to 47 are a detail. */
typedef enum tag_kind {
    TAG_NONE,
    TAG_HANDLE, /* detail: the slot; bits: the slot's generation */
    TAG_ERROR,  /* detail: the status; bits: the message's serial number */
    TAG_NUMBER  /* a scalar with no context. detail: its type; bits: a `scalar` */
} tag_kind;

/* Flags of a number. */
enum {
    TAG_WEAK = 1 << 8,
    TAG_LITERAL = 1 << 9,
    TAG_OVERSIZED = 1 << 10, /* a weak integer beyond 64 bits, held as a float64 */
    TAG_ROUNDED = 1 << 11    /* an oversized one whose float64 is not exact */
};

/* A weak complex number needs both words: the real part is in `bits`, and the imaginary part in the
 * tag, changed so that only a negative quiet NaN would leave these bits clear, as all other tags
 * do. */
#define TAG_COMPLEX_BITS (~UINT64_C(0) << 51)

static inline wf_array tag_make(tag_kind kind, uint32_t flags, uint32_t detail, uint64_t bits)
{
    return (wf_array){.tag = (uint64_t)detail << 16 | flags | kind, .bits = bits};
}

static inline wf_array tag_make_complex(double real, double imaginary)
{
    wf_array made;
    memcpy(&made.bits, &real, sizeof real);
    memcpy(&made.tag, &imaginary, sizeof imaginary);
    made.tag ^= TAG_COMPLEX_BITS;
    if (!(made.tag & TAG_COMPLEX_BITS))
        made.tag ^= UINT64_C(1) << 63;
    return made;
}

static inline bool tag_is_complex(wf_array array)
{
    return array.tag & TAG_COMPLEX_BITS;
}

static inline double tag_imaginary(wf_array array)
{
    const uint64_t bits = tag_is_complex(array) ? array.tag ^ TAG_COMPLEX_BITS : 0;
    double imaginary;
    memcpy(&imaginary, &bits, sizeof bits);
    return imaginary;
}

static inline tag_kind tag_kind_of(wf_array array)
{
    return tag_is_complex(array) ? TAG_NUMBER : (tag_kind)(array.tag & 0xFF);
}

static inline uint32_t tag_flags(wf_array array)
{
    return tag_is_complex(array) ? TAG_WEAK : (uint32_t)array.tag & 0xFF00;
}

static inline uint32_t tag_detail(wf_array array)
{
    return tag_is_complex(array) ? WF_C128 : (uint32_t)(array.tag >> 16);
}

/* Puts an error array's message in wf_last_error, and gives its status. */
wf_status failure_report(wf_array error);

#endif
