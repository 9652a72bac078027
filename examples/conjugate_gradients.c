/* Solves Poisson's equation on the unit square, with zero on its edges, by conjugate gradients.
 * The matrix is never formed: multiplying by it is a stencil.
 *
 *     conjugate_gradients [INNER POINTS A SIDE] */
#include "example.h"

/* The right-hand side, times the spacing squared, and the solution that it is made from. */
static void make_problem(wf_context *context, int64_t points, wf_array *source, wf_array *exact)
{
    const wf_array bump =
        WF_EXPR_IN(context, "x = arange(1, points + 1) / (points + 1); 4 * x * (1 - x)", points);
    *source = setup_split(WF_EXPR("8 * (bump + bump[:, None]) / (points + 1) ** 2", bump, points));
    *exact = setup_split(WF_EXPR("bump * bump[:, None]", bump));
    WF_EVAL(*source, *exact);
}

static const char solve[] =
    "def negative_laplacian(u):\n"
    "    p = pad(u, 1)\n"
    "    return 4 * u - p[:-2, 1:-1] - p[2:, 1:-1] - p[1:-1, :-2] - p[1:-1, 2:]\n"
    "u = zeros_like(source); residual = direction = source\n"
    "norm = sum(residual * residual); iterations = 0\n"
    "while norm > 1e-24:\n"
    "    image = negative_laplacian(direction)\n"
    "    step = norm / sum(direction * image)\n"
    "    u = u + step * direction\n"
    "    residual = residual - step * image\n"
    "    norm, last_norm = sum(residual * residual), norm\n"
    "    direction = residual + norm / last_norm * direction\n"
    "    iterations += 1\n"
    "u, iterations";

int main(int argc, char **argv)
{
    const int64_t points = example_size(argc, argv, 255);
    wf_context *context = setup_open();
    wf_array source, exact;
    make_problem(context, points, &source, &exact);
    wf_set(context, WF_OPT_MAX_TRIPS, 10 * points);

    wf_array found[2];
    WF_EXPRS(found, 2, solve, source);
    wf_status status = wf_eval(2, found);
    example_print_peak(context);

    int64_t iterations;
    double error;
    if (status == WF_OK)
        status = wf_read_int(found[1], &iterations);
    if (status == WF_OK)
        status = wf_read_real(WF_EXPR("max(abs($1 - exact))", found[0], exact), &error);
    if (status == WF_OK)
        printf("iterations: %lld\nlargest error: %.3g\n", (long long)iterations, error);
    return example_finish(context, status);
}
