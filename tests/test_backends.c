/* Finding back ends, doing without them, and using several at once. */
#include "support/library.h"
#include "tests/device/child.h"

#include <stdlib.h>

static void add_on(const char *device)
{
    wf_context *context = wf_open(device);
    assert_values(wf_add(ARRAY(context, WF_F32, WF_SHAPE(2), 1, 2),
                         ARRAY(context, WF_F32, WF_SHAPE(2), 3, 4)),
                  WF_F32, WF_SHAPE(2), 4, 6);
    wf_close(context);
}

static void nothing_installed(void)
{
    setenv("WEFT_LLVM_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_OPENCL_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_VULKAN_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_CUDA_LIBRARY", "libm.so.6", 1);
    assert_int_equal(wf_backend_mask(), WF_BACKEND_INTERP);
    assert_int_equal(wf_backend_count(), 1);
    assert_fails(wf_backend_check(WF_BACKEND_CPU), WF_ERROR_UNAVAILABLE, "libabsent.so");
    assert_contains(wf_last_error(), "install");
    assert_fails(wf_backend_check(WF_BACKEND_CUDA), WF_ERROR_UNAVAILABLE, "has no cuInit");
    assert_null(wf_open("cpu"));
    assert_string_equal(wf_default_device(), "interp");
    add_on(NULL);
}

/* Most of a search's names are absent anywhere, and would bury the advice. */
static void a_failed_search_lists_only_the_files_that_are_there(void **state)
{
    (void)state;
    static const char *const files[] = {"libabsent.so.2", "libm.so.6", "libabsent.so.1", NULL};
    const library_request request = {"a library", "install it", "WEFT_NO_SUCH_VARIABLE", files,
                                     (const char *[]){"absent", NULL}};
    void *pointer, *handle;
    assert_int_equal(library_load(&request, (void *)&pointer, &handle), WF_ERROR_UNAVAILABLE);
    assert_string_equal(wf_last_error(),
                        "cannot load a library: install it, or name the library in "
                        "WEFT_NO_SUCH_VARIABLE\n  libm.so.6: it has no absent");
}

static void llvm_then_opencl(void)
{
    add_on("cpu");
    add_on("opencl");
    add_on("cpu");
}

static void opencl_then_llvm(void)
{
    add_on("opencl");
    add_on("cpu");
    add_on("opencl");
}

static void the_interpreter_stands_in_when_nothing_is_installed(void **state)
{
    (void)state;
    assert_scenario(nothing_installed, "WEFT_DEVICE=");
}

static void llvm_and_opencl_load_in_either_order(void **state)
{
    (void)state;
    if (wf_device_count(WF_BACKEND_CPU) == 0 || wf_device_count(WF_BACKEND_OPENCL) == 0)
        skip();
    assert_scenario(llvm_then_opencl, "WEFT_CACHE_DIR=off");
    assert_scenario(opencl_then_llvm, "WEFT_CACHE_DIR=off");
}

static void every_listed_device_has_a_name_and_memory(void **state)
{
    (void)state;
    int present = 0;
    for (unsigned bit = 1; wf_backend_name((wf_backend)bit); bit *= 2) {
        const wf_backend backend = (wf_backend)bit;
        const int count = wf_device_count(backend);
        present += count > 0;
        assert_int_equal(count > 0, (wf_backend_mask() & bit) != 0);
        for (int i = 0; i < count; i++) {
            assert_true(wf_device_model(backend, i)[0] != '\0');
            assert_true(wf_device_memory(backend, i) > 0);
        }
        assert_null(wf_device_model(backend, count));
        assert_int_equal(wf_device_memory(backend, -1), -1);
    }
    assert_int_equal(present, wf_backend_count());
    assert_fails(wf_backend_check((wf_backend)3), WF_ERROR_ARGUMENT, "3");
}

static void bad_device_names_are_refused(void **state)
{
    (void)state;
    static const char *const names[] = {"", "gpu", "interp:", "interp:-1", "interp:0x", "interpx"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_null(wf_open(names[i]));
        assert_contains(wf_last_error(), "unknown device");
    }
    assert_null(wf_open("interp:1"));
    assert_contains(wf_last_error(), "no device interp:1");
}

static void the_programs_default_overrides_the_environments(void **state)
{
    (void)state;
    setenv("WEFT_DEVICE", "nonsense", 1);
    assert_null(wf_default_device());
    assert_ok(wf_set_default_device("interp:0"));
    assert_fails(wf_set_default_device("interp:7"), WF_ERROR_UNAVAILABLE, "interp:7");
    assert_string_equal(wf_default_device(), "interp");
    wf_context *context = wf_open(NULL);
    assert_int_equal(wf_context_backend(context), WF_BACKEND_INTERP);
    wf_close(context);
    assert_ok(wf_set_default_device(NULL));
    assert_null(wf_open(NULL));
    setenv("WEFT_DEVICE", "interp", 1);
}

static void the_library_has_the_headers_version(void **state)
{
    (void)state;
    char *rest = NULL;
    assert_int_equal(wf_version(), WF_VERSION);
    assert_int_equal(strtol(wf_version_string(), &rest, 10), WF_VERSION_MAJOR);
    assert_int_equal(strtol(rest + 1, &rest, 10), WF_VERSION_MINOR);
    assert_int_equal(strtol(rest + 1, &rest, 10), WF_VERSION_PATCH);
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(nothing_installed), SCENARIO(llvm_then_opencl),
                                  SCENARIO(opencl_then_llvm)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interpreter_stands_in_when_nothing_is_installed),
        cmocka_unit_test(a_failed_search_lists_only_the_files_that_are_there),
        cmocka_unit_test(llvm_and_opencl_load_in_either_order),
        cmocka_unit_test(every_listed_device_has_a_name_and_memory),
        cmocka_unit_test(bad_device_names_are_refused),
        cmocka_unit_test(the_programs_default_overrides_the_environments),
        cmocka_unit_test(the_library_has_the_headers_version)};
    return RUN_SUITE(tests);
}
