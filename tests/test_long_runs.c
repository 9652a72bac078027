/* Memory levels off in a process that never stops meeting new sizes, scalars and kernels.
 * WEFT_TEST_EXHAUSTIVE=1 runs a million evaluations and 20,000 kernels; otherwise the caches are
 * made small, so that a short run goes through them as many times. */
#include "jit/state.h"
#include "src/graph/context.h"
#include "tests/support/harness.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PARTS = 4, SMALL_CACHE = 16, MOST_ELEMENTS = 4096 };

typedef struct footprint {
    int64_t resident, heap, code; /* bytes; `code` is executable and comes from no file */
} footprint;

static footprint measure(void)
{
    const struct mallinfo2 heap = mallinfo2();
    footprint found = {.heap = (int64_t)(heap.uordblks + heap.hblkhd)};
    FILE *maps = fopen("/proc/self/smaps", "r");
    assert_non_null(maps);
    char line[4096], *end;
    while (fgets(line, sizeof line, maps)) {
        const uint64_t start = strtoull(line, &end, 16);
        if (strncmp(line, "Rss:", 4) == 0)
            found.resident += 1024 * strtoll(line + 4, NULL, 10);
        else if (*end == '-' && strstr(line, " r-xp ") && !strpbrk(line, "/["))
            found.code += (int64_t)(strtoull(end + 1, NULL, 16) - start);
    }
    fclose(maps);
    return found;
}

/* Gives the growth over the second half of the steps. */
static footprint run_steps(wf_context *context, int64_t steps,
                           void (*take_step)(wf_context *context, int64_t step))
{
    footprint after[PARTS];
    for (int part = 0; part < PARTS; part++) {
        for (int64_t step = part * steps / PARTS; step < (part + 1) * steps / PARTS; step++) {
            const wf_scope scope = wf_scope_begin();
            take_step(context, step);
            assert_ok(wf_scope_end(scope));
        }
        after[part] = measure();
        print_message("after %" PRId64 " steps: %" PRId64 " KiB resident, %" PRId64
                      " KiB of heap, %" PRId64 " KiB of code, %" PRId64 " compiles\n",
                      (part + 1) * steps / PARTS, after[part].resident >> 10,
                      after[part].heap >> 10, after[part].code >> 10,
                      wf_count(context, WF_COUNT_COMPILES));
    }
    const footprint *half = &after[PARTS / 2 - 1], *last = &after[PARTS - 1];
    return (footprint){last->resident - half->resident, last->heap - half->heap,
                       last->code - half->code};
}

static void skip_under_a_sanitizer(void)
{
#ifdef __SANITIZE_ADDRESS__
    print_message("ASan holds freed memory back, so the process's size says nothing\n");
    skip();
#endif
}

/* No pair of extents comes back before the plan cache has forgotten it. */
static void evaluate_new_sizes(wf_context *context, int64_t step)
{
    static const int32_t ones[MOST_ELEMENTS] = {1};
    const int64_t n = 1 + step * 7919 % (MOST_ELEMENTS - 3), skipped = step % 997;
    const wf_array x = wf_from_host(context, WF_I32, WF_SHAPE(n), ones);
    int64_t total;
    assert_ok(wf_read_int(
        WF_EXPR("sum(x * step + arange(n + skipped)[skipped:])", x, step, n, skipped), &total));
    assert_int_equal(total, step + n * skipped + n * (n - 1) / 2);
}

static void changing_sizes_and_scalars_level_off(void **state)
{
    skip_under_a_sanitizer();
    const int64_t steps = harness_is_exhaustive() ? 1000000 : 20000;
    const footprint growth = run_steps(*state, steps, evaluate_new_sizes);
    assert_true(growth.heap < 256 << 10);
    assert_true(growth.resident < 4 << 20);
    assert_in_range(wf_count(*state, WF_COUNT_COMPILES), 0, 64);
}

/* The step's bits choose the operations. */
static void evaluate_new_kernel(wf_context *context, int64_t step)
{
    const wf_array x = ARRAY(context, WF_I32, WF_SHAPE(), 3);
    wf_array y = x;
    int32_t expected = 3;
    for (int64_t bits = step + 2; bits > 1; bits /= 2) {
        y = bits % 2 ? wf_add(y, x) : wf_mul(y, x);
        expected = bits % 2 ? expected + 3 : expected * 3;
    }
    assert_values(y, WF_I32, WF_SHAPE(), expected);
}

static void distinct_kernels_are_unloaded(void **state)
{
    skip_under_a_sanitizer();
    wf_context *context = wf_open(harness_device());
    (void)state;
    const int64_t steps = harness_is_exhaustive() ? 20000 : 400;
    if (!harness_is_exhaustive())
        context->plans[stripe_of_thread()].capacity = context->device->kernels.capacity =
            SMALL_CACHE;
    const footprint before = measure(), growth = run_steps(context, steps, evaluate_new_kernel);
    assert_int_equal(wf_count(context, WF_COUNT_COMPILES), steps);
    assert_true(growth.heap < (harness_is_exhaustive() ? 1 << 20 : 32 << 10));
    assert_true(growth.resident < 4 << 20);
    assert_int_equal(growth.code, 0);
    assert_true(measure().code > before.code);
    wf_close(context);
    assert_int_equal(measure().code, before.code);
}

int main(void)
{
    setenv("WEFT_CACHE_DIR", "off", 1);
    const struct CMUnitTest tests[] = {DEVICE_TEST(changing_sizes_and_scalars_level_off),
                                       cmocka_unit_test(distinct_kernels_are_unloaded)};
    return RUN_SUITE(tests);
}
