/* The C++ header. */
#include <weft/weft.hpp>

#include <cmath>
#include <cstring>

extern "C" {
#include "tests/support/harness.h"
}

using floats = std::vector<float>;
using integers = std::vector<int64_t>;

static wf_context *context_of(void **state)
{
    return static_cast<wf_context *>(*state);
}

static weft::array table(void **state)
{
    return weft::from_host(context_of(state), {2, 3}, floats{1, 2, 3, 4, 5, 6});
}

template <typename Call> static void check_throws(Call call, wf_status status, const char *part)
{
    try {
        static_cast<void>(call());
    } catch (const weft::error &caught) {
        assert_int_equal(caught.status(), status);
        assert_contains(caught.what(), part);
        return;
    }
    fail_msg("nothing was thrown for \"%s\"", part);
}

static void operators_have_numpys_meaning(void **state)
{
    const weft::array x = table(state)(0), n = astype(x, WF_I32) - 2;
    assert_true((2 * x + x / 2 - 1).to_vector<float>() == floats({1.5, 4, 6.5}));
    assert_int_equal((x * 0.5).dtype(), WF_F32);
    assert_true((n % 3).to_vector<int64_t>() == integers({2, 0, 1}));
    assert_true((((n << 2) | 1) ^ (~n & 2)).to_vector<int64_t>() == integers({-3, 3, 7}));
    assert_true((-n >> 1).to_vector<int64_t>() == integers({0, 0, -1}));
    assert_true(((x > 1 && x <= 2) || !(x != 3)).to_vector<int64_t>() == integers({0, 1, 1}));
    assert_true(((x < 2) == (x >= 3)).to_vector<int64_t>() == integers({0, 1, 0}));
    weft::array y = x;
    ((y += 1) *= x) -= 2;
    assert_true(y.to_vector<float>() == floats({0, 4, 10}));
    assert_true(x.to_vector<float>() == floats({1, 2, 3}));
}

static void temporaries_and_named_arrays_fuse(void **state)
{
    const weft::array x = table(state), e = exp(x - max(x, 1, true));
    const int64_t before = wf_count(context_of(state), WF_COUNT_LAUNCHES);
    const floats softmax = (e / sum(e, 1, true)).to_vector<float>();
    assert_int_equal(wf_count(context_of(state), WF_COUNT_LAUNCHES) - before, 1);
    assert_float_equal(softmax[5], 1 / (1 + std::exp(-1.0) + std::exp(-2.0)), 1e-6);
    assert_contains(inspect(WF_AS_PLAN, e / sum(e, 1, true)).c_str(), "1 kernel\n");
}

static void a_kept_array_is_stored(void **state)
{
    const weft::array x = table(state), kept = sqrt(x).keep(), plain = cbrt(x);
    weft::eval(kept + plain);
    assert_null(strstr(inspect(WF_AS_CUDA, kept + 1).c_str(), "sqrt"));
    assert_contains(inspect(WF_AS_CUDA, plain + 1).c_str(), "cbrt");
}

static void a_loop_needs_no_scope_and_leaves_no_handle(void **state)
{
    wf_context *context = context_of(state);
    {
        weft::array u = weft::zeros(context, WF_F32, 1000);
        for (int step = 0; step < 500; step++) {
            u = u + 1;
            weft::eval(u);
        }
        assert_int_equal(wf_count(context, WF_COUNT_HANDLES), 1);
        assert_in_range(wf_count(context, WF_COUNT_PEAK_BYTES), 4000, 8000);
        assert_int_equal(sum(u).item<int>(), 500000);
    }
    assert_int_equal(wf_count(context, WF_COUNT_HANDLES), 0);
    assert_int_equal(wf_count(context, WF_COUNT_LIVE_BYTES), 0);
}

static void arrays_outlive_a_scope_and_not_their_context(void **state)
{
    const wf_scope scope = wf_scope_begin();
    const weft::array x = table(state), shared = weft::array::share(WF_EXPR("2 * x", x));
    assert_ok(wf_scope_end(scope));
    assert_int_equal(sum(x + shared).item<int>(), 63);

    weft::array orphan;
    {
        const weft::context brief("interp");
        orphan = weft::ones(brief, WF_F32, {});
    }
    check_throws([&] { return orphan + 1; }, WF_ERROR_HANDLE, "has ended");
}

static void wrapped_memory_is_copied_only_if_it_is_still_needed(void **state)
{
    wf_context *context = context_of(state);
    floats data(100, 1);
    {
        const weft::array wrapped = weft::wrap(context, data.size(), data.data());
        assert_true((wrapped + 1).to_vector<float>() == floats(100, 2));
    }
    assert_int_equal(wf_count(context, WF_COUNT_PEAK_BYTES), 0);
    const weft::array later = weft::wrap(context, data.size(), data.data()) * 2;
    data[0] = 100;
    assert_true(later.to_vector<float>() == floats(100, 2));
}

static void failures_throw_and_leak_nothing(void **state)
{
    const weft::array x = table(state);
    check_throws([&] { return x + transpose(x); }, WF_ERROR_SHAPE, "(2, 3) and float32 (3, 2)");
    check_throws([&] { return WEFT_EXPR("x + y", x); }, WF_ERROR_FORMULA, "unknown name 'y'");
    check_throws([&] { return weft::exprs("x +", {{"x", x}}); }, WF_ERROR_FORMULA, "^");
    check_throws([&] { return x.extent(2); }, WF_ERROR_ARGUMENT, "axis 2");
    check_throws([&] { return x.item<float>(); }, WF_ERROR_ARGUMENT, "(2, 3)");
    check_throws(
        [&] {
            return weft::from_host(context_of(state), {2, 3}, floats(5));
        },
        WF_ERROR_SHAPE, "(2, 3)");
    check_throws([] { return weft::array().size(); }, WF_ERROR_HANDLE, "no array");
    check_throws([] { return weft::context("abacus"); }, WF_ERROR_ARGUMENT, "abacus");
    assert_int_equal(wf_count(context_of(state), WF_COUNT_HANDLES), 1);
}

static void every_operation_has_its_c_name(void **state)
{
    const weft::array x = astype(table(state), WF_I32), y = flip(x), z = x % 2;
#define OPERANDS_1 x
#define OPERANDS_2 x, y
#define OPERANDS_3 z, x, y
#define OPERATION(id, name, function, arity, ...)                            \
    assert_string_equal(WF_INSPECT(WF_AS_DOT, weft::name(OPERANDS_##arity)), \
                        WF_INSPECT(WF_AS_DOT, function(OPERANDS_##arity)));
#define subtract sub
#define multiply mul
#define divide div
#include "codegen/operations.def"
}

static void views_updates_and_formulas(void **state)
{
    using weft::range, weft::whole;
    const weft::array x = table(state);
    assert_true(x(whole, range(1, WF_NONE)).to_vector<float>() == floats({2, 3, 5, 6}));
    assert_true(x(-1, range(WF_NONE, WF_NONE, -2)).to_vector<float>() == floats({6, 4}));
    assert_int_equal(x(weft::new_axis, weft::ellipsis).shape().rank, 3);
    assert_true(set_slice(x, 0, whole, 1).to_vector<float>() == floats({1, 0, 3, 4, 0, 6}));
    assert_true(sum(weft::stack(0, {x, x}), {0, 2}).to_vector<float>() == floats({12, 30}));
    assert_true(weft::concat(0, {x(0), pad(x(1), 1, 0)}).to_vector<float>() ==
                floats({1, 2, 3, 0, 4, 5, 6}));
    assert_true(clip(x(0), {}, 2).to_vector<float>() == floats({1, 2, 2}));
    assert_true(stddev(x, 0).to_vector<float>() == floats({1.5, 1.5, 1.5}));
    const weft::array picks = weft::from_host(context_of(state), integers{2, 2, 0});
    assert_true(take(x(1), picks, 0).to_vector<float>() == floats({6, 6, 4}));
    assert_true(bincount(picks).to_vector<int64_t>() == integers({1, 0, 2}));

    const double gain = 3;
    assert_true(WEFT_EXPR("x[1] * gain", x, gain).to_vector<float>() == floats({12, 15, 18}));
    assert_int_equal(WEFT_EXPR_IN(context_of(state), "sum(arange(5))").item<int>(), 10);
    const auto both = weft::exprs("sum(a) + k, max(a)", {{"a", x}, {"k", 2}});
    assert_true(both.size() == 2 && both[0].item<int>() == 23 && both[1].item<int>() == 6);
}

static void sorts_windows_and_segments(void **state)
{
    const weft::array x = weft::from_host(context_of(state), floats{4, 1, 4, 2});
    const weft::array cuts = weft::from_host(context_of(state), integers{0, 1, 4});
    assert_true(sort(x, 0, true).to_vector<float>() == floats({4, 4, 2, 1}));
    assert_true(top_k(x, 2).second.to_vector<int64_t>() == integers({0, 2}));
    assert_true(quantile(x, 0.5).item<float>() == 3);
    assert_true(unique_all(x).counts.to_vector<int64_t>() == integers({1, 1, 2}));
    assert_true(median(sliding_window_view(x, 3), 1).to_vector<float>() == floats({4, 2}));
    assert_true(histogram(x, histogram_bin_edges(x, 2)).to_vector<int64_t>() == integers({2, 2}));
    assert_true(segment_sum(x, cuts).to_vector<float>() == floats({4, 7}));
}

static void linear_algebra_and_staples(void **state)
{
    namespace linalg = weft::linalg;
    const weft::array x = table(state), square = einsum("ik,jk->ij", x, x);
    assert_true(square.to_vector<float>() == floats({14, 32, 32, 77}));
    const auto [u, s, vh] = linalg::svd(x, false);
    const auto [sign, logarithm] = linalg::slogdet(square);
    const weft::array agreements =
        weft::stack(0, {allclose(matmul(matmul(u, diag(s)), vh), x, 1e-4),
                        allclose(matmul(square, linalg::solve(square, x)), x, 1e-4),
                        allclose(sign * exp(logarithm), 54, 1e-4),
                        allclose(linalg::norm(x), sqrt(trace(square)))});
    assert_true(astype(agreements, WF_I64).to_vector<int64_t>() == integers({1, 1, 1, 1}));
    assert_true(weft::hstack(unstack(x, 1)).to_vector<float>() == floats({1, 4, 2, 5, 3, 6}));
    check_throws([&] { return linalg::eigh(x); }, WF_ERROR_SHAPE, "square");
}

static void a_move_leaves_no_array(void **state)
{
    std::vector<weft::array> arrays = {table(state), table(state)};
    weft::array moved = std::move(arrays[0]);
    assert_true(wf_is_no_array(arrays[0]));
    moved = std::move(arrays[1]);
    assert_true(wf_is_no_array(arrays[1]));
    assert_int_equal(wf_count(context_of(state), WF_COUNT_HANDLES), 1);
    assert_int_equal(sum(moved).item<int>(), 21);
}

static void shapes_lists_and_types_known_at_run_time(void **state)
{
    wf_context *context = context_of(state);
    const weft::array x = table(state);
    assert_true(x.shape() == weft::shape(2, 3) && x.shape() != transpose(x).shape() &&
                x(0).shape() != x.shape());
    const uint16_t halves[] = {0x3c00, 0x4000};
    assert_true(weft::wrap(context, WF_F16, 2, halves).to_vector<float>() == floats({1, 2}));
    const auto made = weft::exprs(context, "arange(3), ones(2)");
    weft::eval(made);
    assert_true(wf_count(context, WF_COUNT_LIVE_BYTES) >= 6 * 4 + 3 * 8);
    assert_true(made[0].to_vector<int64_t>() == integers({0, 1, 2}));
}

static void gradients_are_arrays(void **state)
{
    const weft::array w = variable(table(state)(0));
    assert_true(grad(sum(w * w), {w})[0].to_vector<float>() == floats({2, 4, 6}));
    assert_true(vjp(w * w, 3, {w})[0].to_vector<float>() == floats({6, 12, 18}));
}

static void functions_are_called_applied_and_looped(void **state)
{
    const weft::array x = weft::placeholder(context_of(state), WF_F32, 3), row = table(state)(0);
    const double gain = 2;
    const weft::function scale = WEFT_COMPILE("x * gain", x, gain);
    floats memory{1, 2, 4};
    scale.call({memory.data()}, {memory.data(), &gain});
    assert_true(memory == floats({2, 4, 8}));
    assert_true(scale(row, 3.0).to_vector<float>() == floats({3, 6, 9}));
    assert_true(scale.result().shape() == x.shape());
    assert_contains(scale.inspect(WF_AS_PLAN).c_str(), "1 kernel");
    assert_contains(scale.to_c("scale").c_str(), "void scale(");
    assert_true(loop(scale, 3, {row, 2.0})[0].to_vector<float>() == floats({8, 16, 24}));

    const weft::function is_small({x}, {x < 10}), square = weft::compile("x * x", {{"x", x}});
    assert_true(loop_while(is_small, square, {row + 1})[0].to_vector<float>() ==
                floats({16, 81, 16}));
    const auto reverse = [](void *const *results, const void *const *arguments, void *, void *) {
        for (int at = 0; at < 3; at++)
            static_cast<float *>(results[0])[at] = static_cast<const float *>(arguments[0])[2 - at];
        return WF_OK;
    };
    assert_true(weft::external(reverse, nullptr, {x}, {row})[0].to_vector<float>() ==
                floats({3, 2, 1}));

    check_throws([&] { WEFT_COMPILE("x +", x); }, WF_ERROR_FORMULA, "expected a value");
    check_throws([&] { (void)scale(row); }, WF_ERROR_ARGUMENT, "arguments is 2, not 1");
    check_throws(
        [&] {
            scale.call({}, {memory.data(), &gain});
        },
        WF_ERROR_ARGUMENT, "results is 1");
}

static void complex_numbers_are_the_standard_librarys(void **)
{
    using namespace std::complex_literals;
    const weft::context context(harness_device());
    const std::vector<std::complex<float>> given{1.0if, 2.0F};
    const weft::array z = weft::from_host(context, given) * 1i;
    assert_int_equal(z.dtype(), WF_C64);
    const std::vector<std::complex<float>> spectrum{-1.0F - 2.0if, -1.0F + 2.0if};
    assert_true(fft_fft(conj(z)).to_vector<std::complex<float>>() == spectrum);
    assert_true(fft_irfftn(fft_rfftn(imag_part(z)))(1).item<float>() == 2);
}

static void every_listed_device_opens(void **)
{
    assert_int_equal(weft::backends().size(), wf_backend_count());
    assert_true(weft::why_missing(WF_BACKEND_INTERP).empty());
    for (const weft::device_info &each : weft::devices()) {
        const weft::context opened(each.name);
        assert_contains(each.name.c_str(), opened.name().c_str());
        assert_int_equal(opened.device(), each.index);
        assert_int_equal(weft::ones(opened, WF_U8, 2).backend(), each.backend);
    }
    assert_string_equal(weft::default_device().c_str(), wf_default_device());
    const char *unset = nullptr;
    assert_true(weft::context(unset).name() == weft::context().name());
}

static_assert(weft::dtype_of<uint16_t>() == WF_U16 && weft::dtype_of<int8_t>() == WF_I8 &&
              weft::dtype_of<long long>() == WF_I64 && weft::dtype_of<double>() == WF_F64 &&
              weft::dtype_of<const bool>() == WF_BOOL);

template <typename Target>
constexpr bool takes_only_integers =
    std::is_convertible_v<int, Target> &&std::is_convertible_v<size_t, Target> &&
    !std::is_constructible_v<Target, double> && !std::is_constructible_v<Target, bool>;
static_assert(std::is_assignable_v<weft::array &, int> && !std::is_assignable_v<weft::array, int>);
static_assert(takes_only_integers<weft::axes> && takes_only_integers<weft::shape> &&
              takes_only_integers<weft::subscript>);

int main()
{
    const CMUnitTest tests[] = {DEVICE_TEST(operators_have_numpys_meaning),
                                DEVICE_TEST(temporaries_and_named_arrays_fuse),
                                DEVICE_TEST(a_kept_array_is_stored),
                                DEVICE_TEST(a_loop_needs_no_scope_and_leaves_no_handle),
                                DEVICE_TEST(arrays_outlive_a_scope_and_not_their_context),
                                DEVICE_TEST(wrapped_memory_is_copied_only_if_it_is_still_needed),
                                DEVICE_TEST(failures_throw_and_leak_nothing),
                                DEVICE_TEST(every_operation_has_its_c_name),
                                DEVICE_TEST(views_updates_and_formulas),
                                DEVICE_TEST(sorts_windows_and_segments),
                                DEVICE_TEST(linear_algebra_and_staples),
                                DEVICE_TEST(a_move_leaves_no_array),
                                DEVICE_TEST(shapes_lists_and_types_known_at_run_time),
                                DEVICE_TEST(gradients_are_arrays),
                                DEVICE_TEST(functions_are_called_applied_and_looped),
                                DEVICE_TEST(complex_numbers_are_the_standard_librarys),
                                DEVICE_TEST(every_listed_device_opens)};
    return RUN_SUITE(tests);
}
