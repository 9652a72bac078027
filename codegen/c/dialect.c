#include "codegen/c/dialect.h"

static const c_dialect cuda = {
    .types = {"bool", "signed char", "short", "int", "long long", "unsigned char", "unsigned short",
              "unsigned", "unsigned long long", NULL, NULL, "float", "double"},
    .long_suffix = "LL",
    .float32_suffix = "f",
    .strict_preamble = "",
    .float64_preamble = "",
    .kernel_before_size = "extern \"C\" __global__ void __launch_bounds__(",
    .kernel_after_size = ")",
    .global = "",
    .shared = "__shared__ ",
    .restricted = "__restrict__ ",
    .block = "blockIdx.x",
    .thread = "threadIdx.x",
    .barrier = "__syncthreads()",
    .bitcasts = {[WF_U32] = "__float_as_uint",
                 [WF_U64] = "(unsigned long long)__double_as_longlong",
                 [WF_F32] = "__uint_as_float",
                 [WF_F64] = "__longlong_as_double"},
    .from_float16 = "static __device__ float from_float16(unsigned short bits)\n"
                    "{\n"
                    "    float value;\n"
                    "    asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(value) : \"h\"(bits));\n"
                    "    return value;\n"
                    "}\n",
    .to_float16 = "static __device__ unsigned short to_float16(float value)\n"
                  "{\n"
                  "    unsigned short bits;\n"
                  "    asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(value));\n"
                  "    return bits;\n"
                  "}\n",
    .atomic_add = {"atomicAdd", "atomicAdd"},
    .atomic_min = {"atomicMin", "atomicMin"},
    .atomic_max = {"atomicMax", "atomicMax"},
    .atomic_swap_if = {"atomicCAS", "atomicCAS"},
    .atomic_float_add = "atomicAdd",
    .function = "static __device__ ",
    .table = "const ",
    .unroll = "#pragma unroll",
    .shuffle = "($ value, int distance, $ *mailboxes)\n"
               "{\n"
               "    if (distance < 32)\n"
               "        return __shfl_xor_sync(0xffffffff, value, distance);\n"
               "    __syncthreads();\n"
               "    mailboxes[threadIdx.x] = value;\n"
               "    __syncthreads();\n"
               "    return mailboxes[threadIdx.x ^ distance];\n"
               "}\n",
    .shuffle_in_warp = "__shfl_xor_sync",
};

static const c_dialect opencl = {
    .types = {"bool", "char", "short", "int", "long", "uchar", "ushort", "uint", "ulong", NULL,
              NULL, "float", "double"},
    .long_suffix = "L",
    .float32_suffix = "",
    .strict_preamble = "#pragma OPENCL FP_CONTRACT OFF\n",
    .float64_preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
    .kernel_before_size = "__kernel __attribute__((reqd_work_group_size(",
    .kernel_after_size = ", 1, 1))) void",
    .global = "__global ",
    .shared = "__local ",
    .restricted = "restrict ",
    .block = "get_group_id(0)",
    .thread = "get_local_id(0)",
    .barrier = "barrier(CLK_LOCAL_MEM_FENCE)",
    .bitcasts = {[WF_U32] = "as_uint",
                 [WF_U64] = "as_ulong",
                 [WF_F32] = "as_float",
                 [WF_F64] = "as_double"},
    .from_float16 = "static float from_float16(ushort bits)\n"
                    "{\n"
                    "    return vload_half(0, (const half *)&bits);\n"
                    "}\n",
    .to_float16 = "static ushort to_float16(float value)\n"
                  "{\n"
                  "    ushort bits;\n"
                  "    vstore_half_rte(value, 0, (half *)&bits);\n"
                  "    return bits;\n"
                  "}\n",
    .atomic_add = {"atomic_add", "atom_add"},
    .atomic_min = {"atomic_min", "atom_min"},
    .atomic_max = {"atomic_max", "atom_max"},
    .atomic_swap_if = {"atomic_cmpxchg", "atom_cmpxchg"},
    .atomic64_preamble = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                         "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n",
    .function = "static ",
    .table = "const ",
    .unroll = "#pragma unroll",
    .shuffle = "($ value, int distance, __local $ *mailboxes)\n"
               "{\n"
               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
               "    mailboxes[get_local_id(0)] = value;\n"
               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
               "    return mailboxes[get_local_id(0) ^ distance];\n"
               "}\n",
};

/* See glsl.c for the rest. */
static const c_dialect glsl = {
    .types = {"bool", "int8_t", "int16_t", "int", "int64_t", "uint8_t", "uint16_t", "uint",
              "uint64_t", NULL, NULL, "float", "double"},
    .long_suffix = "L",
    .float32_suffix = "",
    .shared = "shared ",
    .block = "first_block + gl_WorkGroupID.x",
    .thread = "gl_LocalInvocationID.x",
    .barrier = "barrier()",
    .bitcasts = {[WF_U32] = "floatBitsToUint",
                 [WF_U64] = "doubleBitsToUint64",
                 [WF_F32] = "uintBitsToFloat",
                 [WF_F64] = "uint64BitsToDouble"},
    .atomic_add = {"atomicAdd", "atomicAdd"},
    .atomic_min = {"atomicMin", "atomicMin"},
    .atomic_max = {"atomicMax", "atomicMax"},
    .atomic_swap_if = {"atomicCompSwap", "atomicCompSwap"},
    .atomic64_preamble = "#extension GL_EXT_shader_atomic_int64 : require\n",
    .function = "",
    .unroll = "[[unroll]]",
};

/* It has one thread and one lane. See freestanding.c. */
static const c_dialect c99 = {
    .types = {"bool", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t",
              "uint64_t", NULL, NULL, "float", "double"},
    .long_suffix = "LL",
    .global = "",
    .shared = "",
    .restricted = "restrict ",
    .bitcasts = {[WF_U32] = "WEFT_AS_U32",
                 [WF_U64] = "WEFT_AS_U64",
                 [WF_F32] = "WEFT_AS_F32",
                 [WF_F64] = "WEFT_AS_F64"},
    .function = "static ",
    .table = "static const ",
};

const c_dialect *c_dialect_of(const target *device)
{
    if (device->language == LANGUAGE_C)
        return &c99;
    if (device->language == LANGUAGE_GLSL)
        return &glsl;
    return device->language == LANGUAGE_CUDA ? &cuda : &opencl;
}
