/* The caller's OpenCL buffers, with each kind of flag and at each alignment. */
#include "jit/opencl/platform.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>
#include <weft/opencl.h>

enum { ELEMENTS = 4096, BYTES = ELEMENTS * sizeof(float), PAGE_BYTES = 4096 };
enum { USE_HOST_POINTER = 1 << 3, COPY_HOST_POINTER = 1 << 5, HOST_READ_ONLY = 1 << 8 };
enum { REGION = 0x1220, RED = 0x10B0, FLOATS = 0x10DE };

/* Calls that Weft itself does not make. */
static struct {
    cl_mem (*sub_buffer)(cl_mem, cl_ulong, cl_uint, const void *, cl_int *);
    cl_mem (*image)(cl_context, cl_ulong, const cl_uint *, size_t, size_t, size_t, void *,
                    cl_int *);
} create;

static float values[ELEMENTS];

static cl_context context_of(wf_context *context)
{
    cl_context owner = NULL;
    assert_ok(platform_context(wf_context_device(context), &owner));
    return owner;
}

static cl_mem create_buffer(wf_context *context, cl_ulong flags, size_t bytes, void *host)
{
    cl_mem memory = opencl.clCreateBuffer(context_of(context), flags, bytes, host, NULL);
    assert_non_null(memory);
    return memory;
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void assert_holds(wf_array array, float scale, float shift)
{
    static float found[ELEMENTS];
    assert_ok(wf_read(array, found, sizeof found));
    for (int at = 0; at < ELEMENTS; at++)
        assert_true(found[at] == values[at] * scale + shift);
}

/* Reads the buffer, which holds `values`, and then writes it. Gives how many copies a wrap made. */
static int64_t use_and_release(wf_context *context, cl_mem memory)
{
    int releases = 0;
    wf_scope scope = wf_scope_begin();
    const wf_array x =
        wf_opencl_wrap(context, WF_F32, WF_SHAPE(ELEMENTS), NULL, memory, 0, count_call, &releases);
    const int64_t copies = wf_count(context, WF_COUNT_LIVE_BYTES) / BYTES;
    assert_holds(x, 1, 0);
    assert_holds(WF_EXPR("x * 2 + 1", x), 2, 1);
    assert_ok(wf_scope_end(scope));
    assert_int_equal(releases, 1);

    scope = wf_scope_begin();
    const wf_array y = wf_from_host(context, WF_F32, WF_SHAPE(ELEMENTS), values);
    assert_ok(wf_opencl_eval_into(WF_EXPR("y * 3 - 1", y), memory, BYTES));
    assert_holds(wf_opencl_wrap(context, WF_F32, WF_SHAPE(ELEMENTS), NULL, memory, 0, NULL, NULL),
                 3, -1);
    assert_ok(wf_scope_end(scope));
    assert_ok(wf_sync(context));
    opencl.clReleaseMemObject(memory);
    return copies;
}

static void a_buffer_may_have_any_access_flags(void **state)
{
    static const cl_ulong kernels[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
    static const cl_ulong host[] = {0, CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY,
                                    HOST_READ_ONLY};
    for (size_t first = 0; first < COUNT_OF(kernels); first++)
        for (size_t second = 0; second < COUNT_OF(host); second++)
            assert_int_equal(
                use_and_release(
                    *state, create_buffer(*state, kernels[first] | host[second] | COPY_HOST_POINTER,
                                          BYTES, values)),
                kernels[first] == CL_MEM_WRITE_ONLY);
}

static void a_buffer_or_sub_buffer_may_lie_at_any_host_address(void **state)
{
    static const size_t shifts[] = {0, 1, 4, 8, 16, 68};
    char *pages = aligned_alloc(PAGE_BYTES, BYTES + 2 * PAGE_BYTES);
    for (size_t at = 0; at < COUNT_OF(shifts); at++) {
        char *start = memcpy(pages + shifts[at], values, BYTES);
        const int64_t copies =
            use_and_release(*state, create_buffer(*state, USE_HOST_POINTER, BYTES, start));
        assert_int_equal(copies, shifts[at] % 16 != 0);

        memcpy(start + PAGE_BYTES, values, BYTES);
        cl_mem parent = create_buffer(*state, USE_HOST_POINTER | CL_MEM_HOST_NO_ACCESS,
                                      PAGE_BYTES + BYTES, start);
        use_and_release(*state,
                        create.sub_buffer(parent, 0, REGION, (size_t[]){PAGE_BYTES, BYTES}, NULL));
        opencl.clReleaseMemObject(parent);
    }
    free(pages);
}

static void an_image_is_refused(void **state)
{
    cl_mem image = create.image(context_of(*state), CL_MEM_READ_WRITE, (cl_uint[]){RED, FLOATS}, 8,
                                8, 0, NULL, NULL);
    if (!image) {
        print_message("this device has no images\n");
        skip();
    }
    assert_error(wf_opencl_wrap(*state, WF_F32, WF_SHAPE(4), NULL, image, 0, NULL, NULL),
                 WF_ERROR_ARGUMENT, "an image");
    assert_fails(wf_opencl_eval_into(wf_ones(*state, WF_F32, WF_SHAPE(4)), image, 16),
                 WF_ERROR_ARGUMENT, "an image");
    opencl.clReleaseMemObject(image);
}

int main(void)
{
    static const char *const files[] = {"libOpenCL.so.1", NULL};
    static const char *const symbols[] = {"clCreateSubBuffer", "clCreateImage2D", NULL};
    const library_request request = {"the OpenCL loader", "install it", "WEFT_OPENCL_LIBRARY",
                                     files, symbols};
    void *library = NULL;
    if (library_load(&request, &create, &library) != WF_OK)
        return harness_report_absence("opencl");
    for (int at = 0; at < ELEMENTS; at++)
        values[at] = (float)at;
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_buffer_may_have_any_access_flags),
        DEVICE_TEST(a_buffer_or_sub_buffer_may_lie_at_any_host_address),
        DEVICE_TEST(an_image_is_refused)};
    return RUN_SUITE(tests);
}
