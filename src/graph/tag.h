/* What the two words of a wf_array hold. */
#ifndef WEFT_SRC_GRAPH_TAG_H
#define WEFT_SRC_GRAPH_TAG_H

#include <weft/types.h>

/* The tag's low byte. Its high 32 bits are a detail. */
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

static inline wf_array tag_make(tag_kind kind, uint32_t flags, uint32_t detail, uint64_t bits)
{
    return (wf_array){.tag = (uint64_t)detail << 32 | flags | kind, .bits = bits};
}

static inline tag_kind tag_kind_of(wf_array array)
{
    return (tag_kind)(array.tag & 0xFF);
}

static inline uint32_t tag_detail(wf_array array)
{
    return (uint32_t)(array.tag >> 32);
}

/* Puts an error array's message in wf_last_error, and gives its status. */
wf_status failure_report(wf_array error);

#endif
