/* The Vulkan back end's own paths. Those that only some devices take are reached by changing what
 * Weft has learnt of this one, or the driver's functions that it calls. */
#include "jit/state.h"
#include "jit/vulkan/compiler.h"
#include "jit/vulkan/probe.h"
#include "jit/vulkan/spirv_api.h"
#include "jit/vulkan/state.h"
#include "src/graph/context.h"
#include "tests/device/child.h"
#include "tests/support/process.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <weft/dlpack.h>
#include <weft/vulkan.h>

static vulkan_api driver;
static adapter *changed, original;

static adapter *adapter_of(wf_context *context)
{
    return ((vulkan_state *)context->device->link.state)->owner;
}

static target *target_of(wf_context *context)
{
    return &context->device->link.capabilities;
}

static int open_and_save(void **state)
{
    if (harness_open(state) != 0)
        return -1;
    driver = vulkan;
    changed = adapter_of(*state);
    original = *changed;
    return 0;
}

static int close_and_restore(void **state)
{
    vulkan = driver;
    harness_close(state);
    changed->is_software = original.is_software;
    changed->properties = original.properties;
    return 0;
}

#define VULKAN_TEST(test) cmocka_unit_test_setup_teardown(test, open_and_save, close_and_restore)

/* `n` is the whole numbers below `count`. */
static void assert_as_interpreted(wf_context *context, const char *formula, int64_t count)
{
    wf_context *contexts[] = {context, wf_open("interp")};
    wf_array results[2];
    for (int at = 0; at < 2; at++) {
        const wf_array n = wf_arange(contexts[at], WF_I32, wf_int(0), wf_int(count), wf_int(1));
        assert_ok(WF_EVAL(n));
        results[at] = WF_EXPR(formula, n);
    }
    assert_same(results[0], results[1], 0);
    wf_close(contexts[1]);
}

static void a_launch_may_take_several_dispatches(void **state)
{
    changed->properties.limits.maxComputeWorkGroupCount[0] = 3;
    assert_as_interpreted(*state, "n * 3 + 1", 20001);
    assert_as_interpreted(*state, "sum(reshape(n, (100, 200)), axis=1)", 20000);
}

static void arguments_need_not_fit_in_the_push_constants(void **state)
{
    for (int round = 1; round <= 2; round++) {
        wf_array total = ARRAY(*state, WF_I8, WF_SHAPE(2), 0, 1);
        for (int term = 0; term < 20; term++)
            total = wf_add(wf_add(total, wf_int(-round)),
                           ARRAY(*state, WF_I8, WF_SHAPE(2), term % 2, round));
        assert_contains(WF_INSPECT(WF_AS_GLSL, total), "given.in19");
        assert_values(total, WF_I8, WF_SHAPE(2), 10 - 20 * round, 1);
    }
}

static void shuffles_need_no_subgroups(void **state)
{
    target_of(*state)->warp_size = 1;
    assert_as_interpreted(*state, "sum(reshape(n, (20, 1000)), axis=1) + max(n)", 20000);
}

/* Mesa's compiler has rules for each of these, and some of them are wrong. */
static void constants_meet_widened_integers_and_special_floats(void **state)
{
    assert_as_interpreted(
        *state,
        "n = n - 9; stack([int64(n) > 5, int64(n) < 0, int64(int8(n)) >= 0, int64(int16(n)) < 1, "
        "int64(n) == -1, uint64(n) > 5, int64(uint32(n)) < 5])",
        20);
    assert_as_interpreted(*state,
                          "x = float32(1 / (n - 1)); stack([x * 0, 0 / (x - x), 1 / (-x * 0 + 0), "
                          "1 / (0 - 1 / x), x / 0, x - x])",
                          3);
    assert_as_interpreted(*state,
                          "x = -float16(n); y = bfloat16(x); stack([float32(0 / x), float32(x + "
                          "0), float32(x * 0), float32(0 / y), float32(y + 0)])",
                          3);
}

static void batches_run_in_order_when_none_is_waited_for(void **state)
{
    enum { COUNT = (STREAM_BATCHES + 1) * STAGING_BYTES / 4 + 3, ROUNDS = 500 };
    changed->is_software = false;
    int32_t *numbers = malloc(COUNT * sizeof *numbers);
    for (int32_t at = 0; at < COUNT; at++)
        numbers[at] = at;
    const wf_array large = wf_from_host(*state, WF_I32, WF_SHAPE(COUNT), numbers);
    memset(numbers, 0, COUNT * sizeof *numbers);
    wf_array total = ARRAY(*state, WF_I32, WF_SHAPE(1), 0);
    for (int round = 1; round <= ROUNDS; round++) {
        total = wf_add(total, ARRAY(*state, WF_I32, WF_SHAPE(1), round));
        assert_ok(WF_EVAL(total));
    }
    assert_ok(wf_read(wf_add(large, total), numbers, COUNT * sizeof *numbers));
    int32_t wrong = 0;
    for (int32_t at = 0; at < COUNT; at++)
        wrong += numbers[at] != at + ROUNDS * (ROUNDS + 1) / 2;
    free(numbers);
    assert_int_equal(wrong, 0);
}

static void small_buffers_share_allocations(void **state)
{
    const heap *memory = &((vulkan_state *)((wf_context *)*state)->device->link.state)->memory;
    wf_array arrays[200];
    for (int at = 0; at < 200; at++) {
        arrays[at] = ARRAY(*state, WF_I32, WF_SHAPE(2), at, -at);
        assert_ok(WF_EVAL(arrays[at]));
    }
    assert_int_equal(memory->count, 4);
    for (int at = 0; at < 200; at++) {
        assert_values(arrays[at], WF_I32, WF_SHAPE(2), at, -at);
        assert_ok(wf_release(arrays[at]));
    }
    buffer_empty_pool(((wf_context *)*state)->device);
    assert_int_equal(memory->count, 0);
}

static void a_long_loop_is_right_or_an_error(void **state)
{
    const char *formula = "while n < limit:\n n = n + 1\nn";
    const wf_array n = ARRAY(*state, WF_I32, WF_SHAPE(2), 0, 5);
    int limit = 60000;
    assert_values(WF_EXPR(formula, n, limit), WF_I32, WF_SHAPE(2), limit, limit);
    limit = 900000;
    int32_t ends[2] = {0};
    if (wf_read(WF_EXPR(formula, n, limit), ends, sizeof ends) == WF_OK) {
        assert_int_equal(ends[0], limit);
        assert_int_equal(ends[1], limit);
        return;
    }
    assert_true(changed->is_software);
    assert_contains(wf_last_error(), "cut a kernel's loops short");
    assert_fails(wf_sync(*state), WF_ERROR_DEVICE, "cut a kernel's loops short");
}

static void loose_division_and_roots_are_made_exact(void **state)
{
    const char *formula = "x = float32(n + 1) * 1e-42; sqrt(x) / (float32(n) - 7.3) + x / 3";
    target_of(*state)->features |= TARGET_WIDENED_DIVISION;
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(1), 2);
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_div(wf_real(1), x)), " / double(");
    assert_as_interpreted(*state, formula, 999);
    target_of(*state)->features |= TARGET_INEXACT_ROOT32;
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_sqrt(x)), "sqrt_f32(");
    assert_null(strstr(WF_INSPECT(WF_AS_GLSL, wf_sqrt(wf_astype(x, WF_F64))), "sqrt_f64("));
    assert_as_interpreted(*state, formula, 999);
    target_of(*state)->features |= TARGET_INEXACT_ROOT64;
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_sqrt(wf_astype(x, WF_F64))), "sqrt_f64(");
    assert_as_interpreted(*state, "sqrt(n * 0.37)", 999);
}

/* Every significand, with an odd exponent and an even one. */
static void every_float32_root_rounds_correctly(void **state)
{
    assert_values(
        WF_EXPR_IN(*state,
                   "x = float32(arange(2**23, 2**24) * [[1], [2]]); "
                   "root = float64(sqrt(x)); "
                   "sum(abs(root - sqrt(float64(x))) > where(root < 4096, 2**-13, 2**-12))"),
        WF_I64, WF_SHAPE(), 0);
}

static void an_fma_that_flushes_serves_only_where_that_is_harmless(void **state)
{
    target_of(*state)->features |= TARGET_FMA | TARGET_FLUSHING_FMA | TARGET_CORRECTED_ROOT;
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(2), 0x1p-140, 4);
    const wf_array y = ARRAY(*state, WF_F64, WF_SHAPE(1), 2);
    const wf_array s = ARRAY(*state, WF_F32, WF_SHAPE(6), 0, -0.0, INFINITY, -INFINITY, -1, NAN);
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_fma(x, x, x)), "fma_f32(");
    assert_null(strstr(WF_INSPECT(WF_AS_GLSL, wf_fma(y, y, y)), "fma_f64("));
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_tanh(x)), " fma(");
    assert_contains(WF_INSPECT(WF_AS_GLSL, wf_sqrt(x)), "root_f32(");
    assert_values(WF_EXPR("fma(x, 2, x)", x), WF_F32, WF_SHAPE(2), 0x3p-140, 12);
    assert_values(WF_EXPR("tanh(x[:1])", x), WF_F32, WF_SHAPE(1), 0x1p-140);
    assert_values(wf_sqrt(x), WF_F32, WF_SHAPE(2), 0x1p-70, 2);
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    assert_null(strstr(WF_INSPECT(WF_AS_GLSL, wf_fma(x, x, x)), "fma_f32("));
    assert_null(strstr(WF_INSPECT(WF_AS_GLSL, wf_fmod(x, x)), " fma("));
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 0));
    assert_values(WF_EXPR("1 / sqrt(s)", s), WF_F32, WF_SHAPE(6), INFINITY, -INFINITY, 0, NAN, NAN,
                  NAN);
}

static int exact_operations;

static VkResult count_exact_operations(VkDevice logical, const VkShaderModuleCreateInfo *wanted,
                                       const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    const uint32_t *words = wanted->pCode;
    exact_operations = 0;
    for (size_t at = 5; at < wanted->codeSize / 4; at += words[at] >> 16)
        exact_operations +=
            (words[at] & 0xFFFF) == SpvOpDecorate && words[at + 2] == SpvDecorationNoContraction;
    return driver.vkCreateShaderModule(logical, wanted, allocator, made);
}

static void fast_math_relaxes_the_kernel_and_not_its_maths_functions(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(1), 6);
    vulkan.vkCreateShaderModule = count_exact_operations;
    target_of(*state)->features |= TARGET_WIDENED_DIVISION;
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    assert_values(WF_EXPR("x * x + x", x), WF_F32, WF_SHAPE(1), 42);
    assert_int_equal(exact_operations, 0);
    assert_null(strstr(WF_INSPECT(WF_AS_GLSL, WF_EXPR("5 / x", x)), " / double("));
    assert_contains(WF_INSPECT(WF_AS_GLSL, WF_EXPR("fmod(x, 3)", x)), " / double(");
    assert_values(WF_EXPR("fmod(x, 3)", x), WF_F32, WF_SHAPE(1), 0);
    assert_int_not_equal(exact_operations, 0);
}

static void loose_floats_are_refused_without_fast_math(void **state)
{
    target_of(*state)->features |= TARGET_INEXACT_FLOAT64;
    const wf_array x = ARRAY(*state, WF_F64, WF_SHAPE(1), 3), half = WF_EXPR("x / 2", x);
    assert_fails(WF_EVAL(half), WF_ERROR_UNAVAILABLE, "cannot keep to strict float64");
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    assert_values(half, WF_F64, WF_SHAPE(1), 1.5);
}

static uint32_t spoilt_opcode, spoilt_into;

/* Gives the driver a module in which one kind of instruction has become another. */
static VkResult create_spoilt_module(VkDevice logical, const VkShaderModuleCreateInfo *wanted,
                                     const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    uint32_t *words = (uint32_t *)wanted->pCode;
    for (size_t at = 5; at < wanted->codeSize / 4; at += words[at] >> 16)
        if ((words[at] & 0xFFFF) == spoilt_opcode)
            words[at] += spoilt_into - spoilt_opcode;
    return driver.vkCreateShaderModule(logical, wanted, allocator, made);
}

static void the_probe_notices_wrong_arithmetic(void **state)
{
    const uint32_t inexact = TARGET_INEXACT_FLOAT32 | TARGET_INEXACT_FLOAT64;
    connection *link = &((wf_context *)*state)->device->link;
    link->capabilities = changed->capabilities;
    assert_ok(probe_device_again(link));
    assert_int_equal(link->capabilities.features & inexact, 0);
    spoilt_opcode = SpvOpFDiv;
    spoilt_into = SpvOpFMul;
    vulkan.vkCreateShaderModule = create_spoilt_module;
    assert_ok(probe_device_again(link));
    assert_int_equal(link->capabilities.features & inexact, inexact);
}

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    (void)queue, (void)count, (void)work, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

static void a_lost_device_stays_an_error_and_can_be_closed(void **state)
{
    const wf_array x = ARRAY(*state, WF_I32, WF_SHAPE(2), 1, 2);
    int32_t values[2];
    vulkan.vkQueueSubmit = lose_device;
    assert_fails(wf_read(wf_add(x, x), values, sizeof values), WF_ERROR_DEVICE, "DEVICE_LOST");
    vulkan = driver;
    assert_fails(wf_read(wf_add(x, x), values, sizeof values), WF_ERROR_DEVICE, "DEVICE_LOST");
    assert_fails(wf_sync(*state), WF_ERROR_DEVICE, "DEVICE_LOST");
}

static int allocations_left, allocations_held;

static VkResult allocate_until_full(VkDevice logical, const VkMemoryAllocateInfo *wanted,
                                    const VkAllocationCallbacks *allocator, VkDeviceMemory *made)
{
    if (allocations_left-- <= 0)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    allocations_held++;
    return driver.vkAllocateMemory(logical, wanted, allocator, made);
}

static void count_and_free(VkDevice logical, VkDeviceMemory memory,
                           const VkAllocationCallbacks *allocator)
{
    allocations_held -= memory != NULL;
    driver.vkFreeMemory(logical, memory, allocator);
}

static void a_full_device_is_an_error_that_leaks_nothing(void **state)
{
    (void)state;
    vulkan.vkAllocateMemory = allocate_until_full;
    vulkan.vkFreeMemory = count_and_free;
    int64_t total = 0;
    for (int room = 0; total == 0; room++) {
        allocations_left = room;
        wf_context *context = wf_open(harness_device());
        const wf_array x = wf_ones(context, WF_I32, WF_SHAPE(100000));
        if (WF_EVAL(x) != WF_OK || wf_read_int(WF_EXPR("sum(x)", x), &total) != WF_OK)
            assert_contains(wf_last_error(), "OUT_OF_DEVICE_MEMORY");
        wf_close(context);
        assert_int_equal(allocations_held, 0);
        assert_in_range(room, total ? 4 : 0, 9);
    }
    assert_int_equal(total, 100000);
}

static void a_function_is_called_on_lent_memory(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(2), 1, 2);
    const wf_array y = wf_zeros(*state, WF_F32, WF_SHAPE(2));
    const void *from = NULL, *to = NULL;
    wf_export *owners[2];
    assert_ok(wf_vulkan_pointer(x, &from, &owners[0]));
    assert_ok(wf_vulkan_pointer(y, &to, &owners[1]));
    wf_function *twice = WF_COMPILE("2 * x", x);
    assert_ok(wf_call(twice, (void *[]){(void *)to}, &from));
    assert_values(y, WF_F32, WF_SHAPE(2), 2, 4);
    assert_fails(device_copy(((wf_context *)*state)->device, (void *)to, (void *)16, 8),
                 WF_ERROR_ARGUMENT, "not this context's Vulkan memory");
    struct DLManagedTensorVersioned *tensor = NULL;
    assert_fails(wf_to_dlpack(x, &tensor), WF_ERROR_UNAVAILABLE, "copy the array");
    wf_function_release(twice);
    wf_export_release(owners[0]);
    wf_export_release(owners[1]);
}

static void compile_well_and_badly(void)
{
    wf_context *context = wf_open(harness_device());
    assert_as_interpreted(context, "n * n", 9);
    text module = {0};
    assert_fails(shader_compiler_run("#version 460\nvoid main() { absent(); }\n", &module),
                 WF_ERROR_COMPILE, "absent");
    text_free(&module);
    wf_close(context);
}

static void compile_with_the_program(void)
{
    setenv("WEFT_SHADERC_LIBRARY", "libabsent.so", 1);
    signal(SIGCHLD, SIG_IGN);
    compile_well_and_badly();
}

static void have_no_compiler(void)
{
    setenv("PATH", "/absent", 1);
    assert_fails(wf_backend_check(WF_BACKEND_VULKAN), WF_ERROR_UNAVAILABLE, "glslang-tools");
}

static void the_library_or_the_program_compiles(void **state)
{
    (void)state;
    compile_well_and_badly();
    assert_scenario(have_no_compiler, "WEFT_SHADERC_LIBRARY=libabsent.so");
    if (process_run((const char *[]){"/bin/sh", "-c", "command -v glslangValidator", NULL}) != 0) {
        print_message("glslangValidator is not installed\n");
        skip();
    }
    assert_scenario(compile_with_the_program, "WEFT_CACHE_DIR=off");
}

/* Source is shown for a typical GPU, which has what lavapipe lacks. */
static void the_source_for_a_typical_gpu_compiles(void **state)
{
    (void)state;
    wf_context *host = wf_open("interp");
    const wf_array x = ARRAY(host, WF_F64, WF_SHAPE(3), 1, 2, 0);
    const char *listing =
        WF_INSPECT(WF_AS_GLSL, WF_EXPR("scatter(x, int32(x), exp(x), mode='add')", x));
    assert_contains(listing, "atomicAdd(");
    assert_contains(listing, " fma(");
    while ((listing = strstr(listing, "#version"))) {
        char *source = strdup(listing++), *next = strstr(source + 1, "#version");
        if (next)
            *next = '\0';
        text module = {0};
        assert_ok(shader_compiler_run(source, &module));
        text_free(&module);
        free(source);
    }
    wf_close(host);
}

static void have_only_vulkan(void)
{
    setenv("WEFT_LLVM_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_OPENCL_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_CUDA_LIBRARY", "libabsent.so", 1);
    wf_context *named = wf_open("vulkan"), *unnamed = wf_open(NULL);
    assert_non_null(named);
    const char *expected = adapter_of(named)->is_software ? "interp" : "vulkan:0";
    assert_string_equal(wf_default_device(), expected);
    assert_string_equal(wf_context_name(unnamed), expected);
    wf_close(named);
    wf_close(unnamed);
}

static void a_software_device_is_never_the_default(void **state)
{
    (void)state;
    assert_scenario(have_only_vulkan, "WEFT_DEVICE=");
}

/* A buffer must have a use. Drivers do not mind one that has none. */
static void break_a_rule(void)
{
    wf_context *context = wf_open(harness_device());
    const VkBufferCreateInfo useless = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 64};
    VkBuffer made = NULL;
    if (vulkan.vkCreateBuffer(adapter_of(context)->device, &useless, NULL, &made) == VK_SUCCESS)
        vulkan.vkDestroyBuffer(adapter_of(context)->device, made, NULL);
    wf_close(context);
}

static void a_validation_message_fails_a_suite(void **state)
{
    (void)state;
    char *program = realpath("/proc/self/exe", NULL);
    const int status =
        process_run((const char *[]){"device/validated.sh", program, "break_a_rule", NULL});
    free(program);
    const char *required = getenv("WEFT_TEST_REQUIRE");
    if (status == 0 && !(required && strstr(required, "validation"))) {
        print_message("the validation layer is not installed\n");
        skip();
    }
    assert_int_equal(status, 1);
    assert_contains(process_output, "VUID-VkBufferCreateInfo");
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(compile_with_the_program), SCENARIO(have_no_compiler),
                                  SCENARIO(have_only_vulkan), SCENARIO(break_a_rule)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        VULKAN_TEST(a_launch_may_take_several_dispatches),
        VULKAN_TEST(arguments_need_not_fit_in_the_push_constants),
        VULKAN_TEST(shuffles_need_no_subgroups),
        VULKAN_TEST(constants_meet_widened_integers_and_special_floats),
        VULKAN_TEST(batches_run_in_order_when_none_is_waited_for),
        VULKAN_TEST(small_buffers_share_allocations),
        VULKAN_TEST(a_long_loop_is_right_or_an_error),
        VULKAN_TEST(loose_division_and_roots_are_made_exact),
        VULKAN_TEST(every_float32_root_rounds_correctly),
        VULKAN_TEST(an_fma_that_flushes_serves_only_where_that_is_harmless),
        VULKAN_TEST(fast_math_relaxes_the_kernel_and_not_its_maths_functions),
        VULKAN_TEST(loose_floats_are_refused_without_fast_math),
        VULKAN_TEST(the_probe_notices_wrong_arithmetic),
        VULKAN_TEST(a_lost_device_stays_an_error_and_can_be_closed),
        VULKAN_TEST(a_full_device_is_an_error_that_leaks_nothing),
        VULKAN_TEST(a_function_is_called_on_lent_memory),
        cmocka_unit_test(the_library_or_the_program_compiles),
        cmocka_unit_test(the_source_for_a_typical_gpu_compiles),
        cmocka_unit_test(a_software_device_is_never_the_default),
        cmocka_unit_test(a_validation_message_fails_a_suite)};
    return RUN_SUITE(tests);
}
