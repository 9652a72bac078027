/* bare_cuda MEGABYTES
 *
 * The floors of the first CUDA device, through its driver alone: the bandwidth of kernels that move
 * 16 bytes per thread and array, and the cost of a launch. Prints lines of JSON. */
#include "jit/cuda/cuda_api.h"
#include "measure.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 9, BLOCK_THREADS = 256, THREAD_BYTES = 16, MOST_MEGABYTES = 1 << 14 };
enum { LARGE_LAUNCHES = 20, SMALL_LAUNCHES = 2000, ARRAY_COUNT = 3 };

/* clang-format off */
#define KERNEL(name, body)                                                              \
    ".visible .entry " name "(.param .u64 first, .param .u64 second, .param .u64 third) {\n" \
    ".reg .u32 %block, %width, %thread; .reg .u64 %offset, %a, %b, %out;\n"             \
    ".reg .f32 %x<4>, %y<4>; .reg .pred %never;\n"                                      \
    "mov.u32 %block, %ctaid.x; mov.u32 %width, %ntid.x; mov.u32 %thread, %tid.x;\n"     \
    "mad.lo.u32 %thread, %block, %width, %thread; mul.wide.u32 %offset, %thread, 16;\n" \
    "ld.param.u64 %a, [first]; add.u64 %a, %a, %offset;\n"                              \
    "ld.param.u64 %b, [second]; add.u64 %b, %b, %offset;\n"                             \
    "ld.param.u64 %out, [third]; add.u64 %out, %out, %offset;\n"                        \
    "ld.global.nc.v4.f32 {%x0, %x1, %x2, %x3}, [%a];\n" body "ret; }\n"
#define STORE "st.global.v4.f32 [%out], {%x0, %x1, %x2, %x3};\n"

/* The store of `read` keeps its loads alive, and never happens because the input is positive. */
static const char kernels[] =
    ".version 7.0\n.target sm_52\n.address_size 64\n"
    KERNEL("plain_copy", STORE)
    KERNEL("plain_add",
           "ld.global.nc.v4.f32 {%y0, %y1, %y2, %y3}, [%b];\n"
           "add.f32 %x0, %x0, %y0; add.f32 %x1, %x1, %y1;\n"
           "add.f32 %x2, %x2, %y2; add.f32 %x3, %x3, %y3;\n" STORE)
    KERNEL("plain_read",
           "add.f32 %y0, %x0, %x1; add.f32 %y1, %x2, %x3; add.f32 %y0, %y0, %y1;\n"
           "setp.lt.f32 %never, %y0, 0f00000000; @%never st.global.f32 [%out], %y0;\n");
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration */
#define DECLARE(result, name, parameters) result(*name) parameters;
static struct {
    CUDA_FUNCTIONS(DECLARE)
} driver;

typedef struct device {
    CUstream stream;
    CUmodule module;
    CUdeviceptr arrays[ARRAY_COUNT];
} device;

static void check(CUresult result)
{
    if (result != CUDA_SUCCESS) {
        const char *reason = NULL;
        driver.cuGetErrorString(result, &reason);
        stop(reason ? reason : "the CUDA driver failed");
    }
}

static void load_function(void *library, const char *name, void *pointer)
{
    void *address = dlsym(library, name);
    require_that(address, "the CUDA driver lacks a function");
    memcpy(pointer, &address, sizeof address);
}

static void load_driver(void)
{
    const char *chosen = getenv("WEFT_CUDA_LIBRARY");
    void *library = dlopen(chosen ? chosen : "libcuda.so.1", RTLD_NOW);
    require_that(library, "there is no CUDA driver");
#define LOAD(result, name, parameters) load_function(library, #name, &driver.name);
    CUDA_FUNCTIONS(LOAD)
}

static device open_device(size_t bytes)
{
    device opened;
    CUdevice number;
    CUcontext context;
    check(driver.cuInit(0));
    check(driver.cuDeviceGet(&number, 0));
    check(driver.cuDevicePrimaryCtxRetain(&context, number));
    check(driver.cuCtxPushCurrent_v2(context));
    check(driver.cuStreamCreate(&opened.stream, CU_STREAM_NON_BLOCKING));
    check(driver.cuModuleLoadData(&opened.module, kernels));
    float *values = malloc(bytes);
    require_that(values, "out of memory");
    for (size_t at = 0; at < bytes / sizeof *values; at++)
        values[at] = (float)at;
    for (int at = 0; at < ARRAY_COUNT; at++) {
        check(driver.cuMemAlloc_v2(&opened.arrays[at], bytes));
        check(driver.cuMemcpyHtoDAsync_v2(opened.arrays[at], values, bytes, opened.stream));
    }
    check(driver.cuStreamSynchronize(opened.stream));
    free(values);
    return opened;
}

static double seconds_per_launch(device *opened, const char *name, size_t bytes, int launches)
{
    CUfunction function;
    check(driver.cuModuleGetFunction(&function, opened->module, name));
    void *arguments[] = {&opened->arrays[0], &opened->arrays[1], &opened->arrays[2]};
    const unsigned blocks = (unsigned)(bytes / BLOCK_THREADS / THREAD_BYTES);
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double start = seconds_now();
        for (int launch = 0; launch < launches; launch++)
            check(driver.cuLaunchKernel(function, blocks, 1, 1, BLOCK_THREADS, 1, 1, 0,
                                        opened->stream, arguments, NULL));
        check(driver.cuStreamSynchronize(opened->stream));
        samples[sample] = (seconds_now() - start) / launches;
    }
    return median(samples, SAMPLES);
}

static void print_floor(device *opened, const char *kind, int arrays, size_t bytes)
{
    char name[32];
    snprintf(name, sizeof name, "plain_%s", kind);
    printf("{\"part\": \"floor\", \"case\": \"%s\", \"bytes_per_second\": %g}\n", kind,
           arrays * (double)bytes / seconds_per_launch(opened, name, bytes, LARGE_LAUNCHES));
}

int main(int argc, char **argv)
{
    require_that(argc == 2, "usage: bare_cuda MEGABYTES");
    const size_t bytes = (size_t)require_count(argv[1], MOST_MEGABYTES) << 20;
    load_driver();
    device opened = open_device(bytes);
    print_floor(&opened, "copy", 2, bytes);
    print_floor(&opened, "add", 3, bytes);
    print_floor(&opened, "read", 1, bytes);
    printf("{\"part\": \"small\", \"case\": \"alone\", \"seconds\": %g}\n",
           seconds_per_launch(&opened, "plain_add", BLOCK_THREADS * THREAD_BYTES, SMALL_LAUNCHES));
    return EXIT_SUCCESS;
}
