/* Facts about the element types. */
#ifndef WEFT_CODEGEN_DTYPE_H
#define WEFT_CODEGEN_DTYPE_H

#include <weft/types.h>

enum { DTYPE_COUNT = WF_F64 + 1 };

static inline bool dtype_is_valid(int type)
{
    return type >= WF_BOOL && type <= WF_F64;
}

static inline bool dtype_is_float(int type)
{
    return type >= WF_F16 && type <= WF_F64;
}

static inline bool dtype_is_half(int type)
{
    return type == WF_F16 || type == WF_BF16;
}

static inline bool dtype_is_signed(int type)
{
    return type >= WF_I8 && type <= WF_I64;
}

static inline bool dtype_is_unsigned(int type)
{
    return type >= WF_U8 && type <= WF_U64;
}

static inline bool dtype_is_integer(int type)
{
    return type >= WF_I8 && type <= WF_U64;
}

static inline int dtype_bytes(int type)
{
    static const int bytes[DTYPE_COUNT] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
    return dtype_is_valid(type) ? bytes[type] : 0;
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
