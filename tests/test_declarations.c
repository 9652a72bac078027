/* Weft's declarations of other libraries' interfaces, against their headers where installed. */
#include "tests/support/harness.h"

#define WEFT_VENDOR_HEADERS

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CHECK_FUNCTION(result, name, parameters) \
    assert_true(__builtin_types_compatible_p(__typeof__(name), result parameters));
#define CHECK_CONSTANT(name, value) assert_int_equal(name, value);
#define CHECK_INTEGER(type, ours) assert_int_equal(sizeof(type), sizeof(ours))

#if __has_include(<llvm-c/LLJIT.h>)
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "jit/cpu/llvm_api.h"
#endif

#if __has_include(<cuda.h>) && __has_include(<nvrtc.h>)
#include <cuda.h>
#include <nvrtc.h>

#include "jit/cuda/cuda_api.h"
#endif

#if __has_include(<CL/cl.h>)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "jit/opencl/opencl_api.h"
#endif

#if __has_include(<cblas.h>)
#include <cblas.h>

#include "jit/cpu/blas_api.h"
#endif

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

#include "jit/cuda/cublas_api.h"
#endif

#if __has_include(<lapack.h>)
#include <lapack.h>

#include "jit/cpu/lapack_api.h"
#endif

#if __has_include(<cusolverDn.h>)
#include <cusolverDn.h>

#include "jit/cuda/cusolver_api.h"
#endif

#if __has_include(<clblast_c.h>)
#include <clblast_c.h>

#include "jit/opencl/clblast_api.h"
#endif

#if __has_include(<fftw3.h>)
#include <fftw3.h>

#include "jit/cpu/fftw_api.h"
#define CHECK_FFTW_FUNCTION(result, name, parameters) \
    CHECK_FUNCTION(result, fftw_##name, parameters)
#endif

#if __has_include(<cufftXt.h>)
#include <cufftXt.h>

#include "jit/cuda/cufft_api.h"
#endif

#if __has_include(<vulkan/vulkan_core.h>)
#include <vulkan/vulkan_core.h>

#include "jit/vulkan/vulkan_api.h"
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE_OURS(name, members) \
    typedef struct {                \
        members                     \
    } our_##name;
VULKAN_STRUCTS(DECLARE_OURS, VULKAN_FIELD, VULKAN_ARRAY, VULKAN_GAP)
#define CHECK_STRUCT(name, members)                         \
    {                                                       \
        typedef name theirs;                                \
        typedef our_##name ours;                            \
        assert_int_equal(sizeof(theirs), sizeof(ours));     \
        assert_int_equal(_Alignof(theirs), _Alignof(ours)); \
        members                                             \
    }
#define CHECK_FIELD(type, name)                                     \
    assert_int_equal(offsetof(theirs, name), offsetof(ours, name)); \
    assert_true(                                                    \
        __builtin_types_compatible_p(__typeof__((theirs){0}.name), __typeof__((ours){0}.name)));
#define CHECK_ARRAY(type, name, count) CHECK_FIELD(type, name)
#define CHECK_GAP(number, bytes)
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

#if __has_include(<shaderc/shaderc.h>)
#include <shaderc/shaderc.h>

#include "jit/vulkan/shaderc_api.h"
#endif

#if __has_include(<spirv/unified1/spirv.h>)
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "jit/vulkan/spirv_api.h"
#endif

static void vulkan_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef VULKAN_CONSTANTS
    VULKAN_FUNCTIONS(CHECK_FUNCTION)
    VULKAN_CONSTANTS(CHECK_CONSTANT)
    VULKAN_ERRORS(CHECK_CONSTANT)
    VULKAN_STRUCTS(CHECK_STRUCT, CHECK_FIELD, CHECK_ARRAY, CHECK_GAP)
#else
    skip();
#endif
}

static void shaderc_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef SHADERC_CONSTANTS
    SHADERC_FUNCTIONS(CHECK_FUNCTION)
    SHADERC_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void spirv_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef SPIRV_CONSTANTS
    SPIRV_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void fftw_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef FFTW_FUNCTIONS
    FFTW_FUNCTIONS(CHECK_FFTW_FUNCTION)
    FFTW_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void cufft_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef CUFFT_FUNCTIONS
    CUFFT_FUNCTIONS(CHECK_FUNCTION)
    CUFFT_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void llvm_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef LLVM_FUNCTIONS
    LLVM_FUNCTIONS(CHECK_FUNCTION)
    LLVM_CONSTANTS(CHECK_CONSTANT)
    CHECK_INTEGER(LLVMBool, int);
    CHECK_INTEGER(LLVMOrcExecutorAddress, uint64_t);
#else
    skip();
#endif
}

static void cuda_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef CUDA_FUNCTIONS
    CUDA_FUNCTIONS(CHECK_FUNCTION)
    NVRTC_FUNCTIONS(CHECK_FUNCTION)
    CUDA_CONSTANTS(CHECK_CONSTANT)
    CHECK_INTEGER(CUdevice, int);
    CHECK_INTEGER(CUdeviceptr, unsigned long long);
#else
    skip();
#endif
}

static void opencl_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef OPENCL_FUNCTIONS
    OPENCL_FUNCTIONS(CHECK_FUNCTION)
    OPENCL_CONSTANTS(CHECK_CONSTANT)
    OPENCL_ERRORS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void blas_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef BLAS_FUNCTIONS
    BLAS_FUNCTIONS(CHECK_FUNCTION)
    BLAS_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void cublas_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef CUBLAS_FUNCTIONS
    CUBLAS_FUNCTIONS(CHECK_FUNCTION)
    CUBLAS_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void lapack_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef LAPACK_FUNCTIONS
    LAPACK_FUNCTIONS(CHECK_FUNCTION)
#else
    skip();
#endif
}

static void cusolver_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef CUSOLVER_FUNCTIONS
    CUSOLVER_FUNCTIONS(CHECK_FUNCTION)
    CUSOLVER_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

static void clblast_is_declared_as_in_its_headers(void **state)
{
    (void)state;
#ifdef CLBLAST_FUNCTIONS
    CLBLAST_FUNCTIONS(CHECK_FUNCTION)
    CLBLAST_CONSTANTS(CHECK_CONSTANT)
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fftw_is_declared_as_in_its_headers),
                                       cmocka_unit_test(cufft_is_declared_as_in_its_headers),
                                       cmocka_unit_test(llvm_is_declared_as_in_its_headers),
                                       cmocka_unit_test(cuda_is_declared_as_in_its_headers),
                                       cmocka_unit_test(opencl_is_declared_as_in_its_headers),
                                       cmocka_unit_test(vulkan_is_declared_as_in_its_headers),
                                       cmocka_unit_test(shaderc_is_declared_as_in_its_headers),
                                       cmocka_unit_test(spirv_is_declared_as_in_its_headers),
                                       cmocka_unit_test(blas_is_declared_as_in_its_headers),
                                       cmocka_unit_test(cublas_is_declared_as_in_its_headers),
                                       cmocka_unit_test(lapack_is_declared_as_in_its_headers),
                                       cmocka_unit_test(cusolver_is_declared_as_in_its_headers),
                                       cmocka_unit_test(clblast_is_declared_as_in_its_headers)};
    return RUN_SUITE(tests);
}
