/* Solves Poisson's equation on the unit square, with zero on its edges, by conjugate gradients.
 * The matrix is never formed: multiplying by it is a stencil.
 *
 *     conjugate_gradients [INNER POINTS A SIDE] */
#include "example.h"

typedef struct solver {
    wf_array u, residual, direction;
    wf_array norm; /* the residual's, squared */
} solver;

/* The right-hand side, times the spacing squared, and the solution that it is made from. */
static wf_status make_problem(wf_context *context, int64_t points, wf_array *source,
                              wf_array *exact)
{
    const wf_array bump =
        WF_EXPR_IN(context, "x = arange(1, points + 1) / (points + 1); 4 * x * (1 - x)", points);
    *source = setup_split(WF_EXPR("8 * (bump + bump[:, None]) / (points + 1) ** 2", bump, points));
    *exact = setup_split(WF_EXPR("bump * bump[:, None]", bump));
    return WF_EVAL(*source, *exact);
}

static wf_array negative_laplacian(wf_array u)
{
    return WF_EXPR("p = pad(u, 1); 4 * u - p[:-2, 1:-1] - p[2:, 1:-1] - p[1:-1, :-2] - p[1:-1, 2:]",
                   u);
}

static wf_array dot(wf_array x, wf_array y)
{
    return WF_EXPR("sum(x * y)", x, y);
}

static void iterate(solver *state)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array image = negative_laplacian(state->direction);
    const wf_array step = wf_div(state->norm, dot(state->direction, image));
    wf_assign(&state->u, WF_EXPR("u + step * direction", state->u, step, state->direction));
    wf_assign(&state->residual, WF_EXPR("residual - step * image", state->residual, step, image));
    const wf_array next_norm = dot(state->residual, state->residual);
    wf_assign(&state->direction, WF_EXPR("residual + next_norm / norm * direction", state->residual,
                                         next_norm, state->norm, state->direction));
    wf_assign(&state->norm, next_norm);
    wf_scope_end(scope);
}

int main(int argc, char **argv)
{
    const int64_t points = example_size(argc, argv, 255);
    wf_context *context = setup_open();
    wf_array source, exact;
    wf_status status = make_problem(context, points, &source, &exact);

    solver state = {.u = WF_EXPR("zeros_like(source)", source),
                    .residual = wf_keep(source),
                    .direction = wf_keep(source),
                    .norm = dot(source, source)};
    int iterations = 0;
    for (double norm = 1; status == WF_OK && norm > 1e-24 && iterations < 10 * points;) {
        iterate(&state);
        status = wf_read_real(state.norm, &norm);
        if (++iterations == 3)
            example_is_warm(context);
    }
    example_print_costs(context);

    double error;
    if (status == WF_OK)
        status = wf_read_real(WF_EXPR("max(abs(u - exact))", state.u, exact), &error);
    if (status == WF_OK)
        printf("iterations: %d\nlargest error: %.3g\n", iterations, error);
    return example_finish(context, status);
}
