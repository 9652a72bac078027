/* Facts about the element types. */
#ifndef WEFT_CODEGEN_DTYPE_H
#define WEFT_CODEGEN_DTYPE_H

#include <weft/types.h>

/* TYPE_INDEX is the type of a kernel's loop variables and addresses. It is signed, never overflows,
 * and is as wide as the kernel says. No array has it. */
enum {
    DTYPE_COUNT = WF_F64 + 1 /* of the real types, which are all that a kernel has */,
    TYPE_INDEX = 31
};

typedef enum dtype_kind {
    KIND_BOOL = 1 << 0,
    KIND_SIGNED = 1 << 1,
    KIND_UNSIGNED = 1 << 2,
    KIND_FLOAT = 1 << 3,
    KIND_COMPLEX = 1 << 4
} dtype_kind;

typedef struct dtype_row {
    const char *name, *short_name;
    uint8_t bytes, kind;
} dtype_row;

/* The rows of TYPE_INDEX, and of numbers that are no type, are all zero. */
extern const dtype_row dtype_table[TYPE_INDEX + 1];

static inline const dtype_row *dtype_row_of(int type)
{
    return &dtype_table[(unsigned)type < TYPE_INDEX ? type : TYPE_INDEX];
}

static inline int dtype_bytes(int type)
{
    return dtype_row_of(type)->bytes;
}

static inline bool dtype_is_valid(int type)
{
    return dtype_row_of(type)->kind != 0;
}

static inline bool dtype_is_float(int type)
{
    return dtype_row_of(type)->kind == KIND_FLOAT;
}

static inline bool dtype_is_complex(int type)
{
    return dtype_row_of(type)->kind == KIND_COMPLEX;
}

static inline bool dtype_is_inexact(int type)
{
    return dtype_row_of(type)->kind & (KIND_FLOAT | KIND_COMPLEX);
}

/* The type of a complex number's parts; any other type as it is. */
static inline wf_dtype dtype_real_of(wf_dtype type)
{
    return type == WF_C64 ? WF_F32 : type == WF_C128 ? WF_F64 : type;
}

/* The smallest complex type that holds a float or a complex type. */
static inline wf_dtype dtype_complex_of(wf_dtype type)
{
    return dtype_real_of(type) == WF_F64 ? WF_C128 : WF_C64;
}

static inline bool dtype_is_half(int type)
{
    return dtype_is_float(type) && dtype_bytes(type) == 2;
}

/* The type that sums and gradients of `type` are worked in. */
static inline wf_dtype dtype_working(wf_dtype type)
{
    return dtype_is_half(type) ? WF_F32 : type;
}

static inline bool dtype_is_signed(int type)
{
    return dtype_row_of(type)->kind == KIND_SIGNED;
}

static inline bool dtype_is_unsigned(int type)
{
    return dtype_row_of(type)->kind == KIND_UNSIGNED;
}

static inline bool dtype_is_integer(int type)
{
    return dtype_row_of(type)->kind & (KIND_SIGNED | KIND_UNSIGNED);
}

/* How many elements fill `bytes`. */
static inline int dtype_count_in(int type, int bytes)
{
    return bytes >> __builtin_ctz((unsigned)dtype_bytes(type));
}

/* "f32" */
const char *dtype_short_name(wf_dtype type);

wf_dtype dtype_signed_of(int bytes);
wf_dtype dtype_unsigned_of(int bytes);

/* An integer type's limits. */
int64_t dtype_lowest(wf_dtype type);
uint64_t dtype_highest(wf_dtype type);

#endif
