/* ASan cannot see into generated code. So here every input and result lies against a page that
 * cannot be touched, first at its end and then at its start, and a stray access is a crash. */
#include "tests/support/harness.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_RESULTS = 4, COLUMNS = 3 };

typedef struct guarded {
    unsigned char *mapping, *data;
    size_t mapped_bytes;
} guarded;

static guarded map_guarded(size_t bytes, bool at_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;
    guarded made = {.mapped_bytes = usable + 2 * page};
    made.mapping = mmap(NULL, made.mapped_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(made.mapping != MAP_FAILED);
    assert_int_equal(mprotect(made.mapping + page, usable, PROT_READ | PROT_WRITE), 0);
    made.data = made.mapping + page + (at_end ? usable - bytes : 0);
    return made;
}

/* `x` is a vector, `m` a matrix with as many rows, and `i` holds indices in and out of range. */
static void check_placement(wf_context *context, wf_context *reference, const char *formula,
                            wf_dtype dtype, int64_t n, bool at_end)
{
    static const char *const names[] = {"x", "m", "i"};
    enum { INPUTS = COUNT_OF(names) };
    const wf_scope scope = wf_scope_begin();
    const wf_array values[INPUTS] = {
        wf_astype(WF_EXPR_IN(reference, "arange(n) * 7 % 5", n), dtype),
        wf_astype(WF_EXPR_IN(reference, "reshape(arange(n * COLUMNS) % 7, (n, -1))", n, COLUMNS),
                  dtype),
        WF_EXPR_IN(reference, "int32((arange(n) * 5 + 2 * n) % (3 * n) - 3 * n // 2)", n)};
    guarded memory[INPUTS + MOST_RESULTS];
    wf_array inputs[INPUTS], results[MOST_RESULTS], expected[MOST_RESULTS];
    for (size_t at = 0; at < INPUTS; at++) {
        const size_t size = (size_t)wf_bytes(values[at]);
        memory[at] = map_guarded(size, at_end);
        assert_ok(wf_read(values[at], memory[at].data, size));
        inputs[at] =
            wf_wrap(context, wf_dtype_of(values[at]), wf_shape_of(values[at]), memory[at].data);
    }
    assert_int_equal(wf_count(context, WF_COUNT_LIVE_BYTES), 0); /* so they were not copied */

    const size_t count = (size_t)wf_expr_result_count(formula);
    assert_in_range(count, 1, MOST_RESULTS);
    assert_ok(wf_exprs(context, results, count, formula, INPUTS, names, inputs));
    assert_ok(wf_exprs(reference, expected, count, formula, INPUTS, names, values));
    void *destinations[MOST_RESULTS];
    size_t bytes[MOST_RESULTS];
    for (size_t at = 0; at < count; at++) {
        bytes[at] = (size_t)wf_bytes(results[at]);
        memory[INPUTS + at] = map_guarded(bytes[at], at_end);
        destinations[at] = memory[INPUTS + at].data;
    }
    assert_ok(wf_read_many(count, results, destinations, bytes));
    for (size_t at = 0; at < count; at++)
        assert_same(wf_from_host(reference, wf_dtype_of(results[at]), wf_shape_of(results[at]),
                                 destinations[at]),
                    expected[at], 0);
    assert_ok(wf_scope_end(scope));
    for (size_t at = 0; at < INPUTS + count; at++)
        munmap(memory[at].mapping, memory[at].mapped_bytes);
}

static void check_formula(wf_context *context, const char *formula)
{
    static const wf_dtype each_size[] = {WF_U8, WF_F16, WF_F32, WF_I64};
    /* Less than a vector, and tails that are nearly empty, absent and nearly full. */
    static const int64_t lengths[] = {1, 3, 17, 129, 192, 255, 4099};
    wf_context *reference = wf_open("interp");
    for (size_t type = 0; type < COUNT_OF(each_size); type++)
        for (size_t length = 0; length < COUNT_OF(lengths); length++)
            for (int at_end = 0; at_end < 2; at_end++)
                check_placement(context, reference, formula, each_size[type], lengths[length],
                                at_end);
    wf_close(reference);
}

static void tails_and_reversed_loads_stay_inside(void **state)
{
    check_formula(*state, "x + x, x[::-1] + x, x > 2, m[:, 0] + m[::-1, -1]");
}

static void strided_loads_stay_inside(void **state)
{
    check_formula(*state, "x[::2] + x[::-2], m.T + x");
}

static void loads_across_seams_stay_inside(void **state)
{
    check_formula(*state, "roll(x, 1) + roll(x, -2)[::-1] + pad(x, 1)[2:] + pad(x, 1, 'edge')[:-2]"
                          " + concat((x[2:], x[:2])) + pad(x, 2, 'wrap')[4:]");
}

static void gathers_and_scatters_stay_inside(void **state)
{
    check_formula(*state, "x[i] + m[i, -1], scatter(x, i, x, mode='max')");
}

static void reductions_stay_inside(void **state)
{
    check_formula(*state, "sum(x), max(m, axis=0), m - min(m, axis=1, keepdims=True)");
}

static void numbers_that_a_loop_carries_stay_inside(void **state)
{
    check_formula(*state, "s = 1\nfor k in range(6): s = s * 3 % 11; x = x * 3 + 1\nx + s");
}

/* Shuffled loads and staged tiles begin at 32,768 elements, and streaming and prefetch at 8 MB. */
static void large_schedules_stay_inside(void **state)
{
    static const struct {
        const char *formula;
        wf_dtype dtype;
        int64_t length;
    } cases[] = {
        {"x[::2] + x[::-2], x[::3] - x[::-3], x[::4] + x[::-4]", WF_U8, 131137},
        {"x[::5] + x[::-5], x[::6] - x[::-6], x[::7] + x[::-7], x[::8] + x[::-8]", WF_I64, 268801},
        {"x[::2] + roll(x, 5)[::-2], m.T + x", WF_F32, 65665},
        {"reshape(x, (257, -1)).T, reshape(x, (131, -1))[::-1, ::-1].T", WF_U8, 33667},
        {"reshape(x, (257, -1)).T, reshape(x, (131, -1))[::-1, ::-1].T", WF_I64, 33667},
        {"u = reshape(x, (131, -1)); u[1:-1, 1:-1] = u[2:, 2:] - u[:-2, :-2]; u[0] = u[1]; u + "
         "pad(u, 1)[2:, 2:]",
         WF_F32, 33667},
        {"u = reshape(x, (2053, -1)); p = pad(u // 3 + roll(u, 1, 1), 1); p[2:, 2:] + p[:-2, :-2] "
         "- p[1:-1, 1:-1]",
         WF_I16, 2116643},
        {"reshape(m, (341, -1))[:, 1:] + 1", WF_I64, 350889},
        {"r = reshape(x, (-1, 1031))\nr - max(r, axis=1, keepdims=True), "
         "r[::-1] - min(r[::-1], axis=1, keepdims=True)",
         WF_I64, 1052651}};
    wf_context *reference = wf_open("interp");
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        for (int at_end = 0; at_end < 2; at_end++)
            check_placement(*state, reference, cases[at].formula, cases[at].dtype, cases[at].length,
                            at_end);
    wf_close(reference);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(tails_and_reversed_loads_stay_inside),
        DEVICE_TEST(strided_loads_stay_inside),
        DEVICE_TEST(loads_across_seams_stay_inside),
        DEVICE_TEST(gathers_and_scatters_stay_inside),
        DEVICE_TEST(reductions_stay_inside),
        DEVICE_TEST(numbers_that_a_loop_carries_stay_inside),
        DEVICE_TEST(large_schedules_stay_inside),
    };
    return RUN_SUITE(tests);
}
