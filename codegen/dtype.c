#include "codegen/dtype.h"

#include <string.h>

const dtype_row dtype_table[TYPE_INDEX + 1] = {
    [WF_BOOL] = {"bool", "bool", 1, KIND_BOOL},
    [WF_I8] = {"int8", "i8", 1, KIND_SIGNED},
    [WF_I16] = {"int16", "i16", 2, KIND_SIGNED},
    [WF_I32] = {"int32", "i32", 4, KIND_SIGNED},
    [WF_I64] = {"int64", "i64", 8, KIND_SIGNED},
    [WF_U8] = {"uint8", "u8", 1, KIND_UNSIGNED},
    [WF_U16] = {"uint16", "u16", 2, KIND_UNSIGNED},
    [WF_U32] = {"uint32", "u32", 4, KIND_UNSIGNED},
    [WF_U64] = {"uint64", "u64", 8, KIND_UNSIGNED},
    [WF_F16] = {"float16", "f16", 2, KIND_FLOAT},
    [WF_BF16] = {"bfloat16", "bf16", 2, KIND_FLOAT},
    [WF_F32] = {"float32", "f32", 4, KIND_FLOAT},
    [WF_F64] = {"float64", "f64", 8, KIND_FLOAT},
    [WF_C64] = {"complex64", "c64", 8, KIND_COMPLEX},
    [WF_C128] = {"complex128", "c128", 16, KIND_COMPLEX},
};

const char *wf_dtype_name(wf_dtype dtype)
{
    return dtype_is_valid(dtype) ? dtype_table[dtype].name : "invalid";
}

const char *dtype_short_name(wf_dtype type)
{
    return dtype_table[type].short_name;
}

size_t wf_dtype_size(wf_dtype dtype)
{
    return (size_t)dtype_bytes(dtype);
}

wf_dtype wf_dtype_from_name(const char *name)
{
    for (int type = 0; name && dtype_is_valid(type); type++)
        if (strcmp(name, dtype_table[type].name) == 0 ||
            strcmp(name, dtype_table[type].short_name) == 0)
            return (wf_dtype)type;
    return WF_NO_DTYPE;
}

wf_dtype dtype_signed_of(int bytes)
{
    return bytes == 1 ? WF_I8 : bytes == 2 ? WF_I16 : bytes == 4 ? WF_I32 : WF_I64;
}

wf_dtype dtype_unsigned_of(int bytes)
{
    return bytes == 1 ? WF_U8 : bytes == 2 ? WF_U16 : bytes == 4 ? WF_U32 : WF_U64;
}

uint64_t dtype_highest(wf_dtype type)
{
    const int bytes = dtype_bytes(type);
    const uint64_t all_ones = bytes == 8 ? UINT64_MAX : (UINT64_C(1) << (8 * bytes)) - 1;
    return dtype_is_signed(type) ? all_ones >> 1 : all_ones;
}

int64_t dtype_lowest(wf_dtype type)
{
    return dtype_is_signed(type) ? -(int64_t)dtype_highest(type) - 1 : 0;
}
