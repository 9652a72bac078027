/* Fits a logistic regression with Adam. Each step's parameters are new variables, and assigning
 * them ends the old ones, so no history builds up.
 *
 *     logistic_regression [SAMPLES] */
#include "example.h"

enum { FEATURES = 4, STEPS = 300, SEED = 11 };

typedef struct samples {
    wf_array features, labels;
} samples;

typedef struct parameter {
    wf_array value;
    wf_array mean, square; /* running averages of the gradient, and of its square */
} parameter;

/* Each label is the true model's probability, so the best fit is exactly that model. */
static samples make_samples(wf_context *context, int64_t count)
{
    const wf_array features = wf_random_normal(context, WF_F32, WF_SHAPE(count, FEATURES), SEED, 0);
    const wf_array labels =
        WF_EXPR("sigmoid(features @ asarray([1.5, -2, 0.5, 1], float32) - 0.75)", features);
    WF_EVAL(features, labels);
    return (samples){features, labels};
}

static parameter make_parameter(wf_context *context, wf_shape shape)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array zeros = wf_zeros(context, WF_F32, shape);
    const parameter made = {wf_keep(wf_variable(zeros)), wf_keep(zeros), wf_keep(zeros)};
    wf_scope_end(scope);
    return made;
}

static wf_array cross_entropy(samples data, wf_array weights, wf_array bias)
{
    return WF_EXPR("z = features @ weights + bias; mean(logaddexp(0, z) - labels * z)",
                   data.features, data.labels, weights, bias);
}

/* `step` counts from 1. */
static void adam(parameter *own, wf_array gradient, int step)
{
    wf_assign(&own->mean, WF_EXPR("0.9 * mean + 0.1 * gradient", own->mean, gradient));
    wf_assign(&own->square, WF_EXPR("0.999 * square + 0.001 * gradient**2", own->square, gradient));
    wf_assign(&own->value, WF_EXPR("spread = sqrt(square / (1 - 0.999 ** step)) + 1e-8\n"
                                   "variable(value - 0.1 * mean / (1 - 0.9 ** step) / spread)",
                                   own->value, own->mean, own->square, step));
}

int main(int argc, char **argv)
{
    const int64_t count = example_size(argc, argv, 100000);
    wf_context *context = wf_open(NULL);
    const samples data = make_samples(context, count);

    parameter weights = make_parameter(context, WF_SHAPE(FEATURES));
    parameter bias = make_parameter(context, WF_SHAPE());
    for (int step = 1; step <= STEPS; step++) {
        const wf_scope scope = wf_scope_begin();
        wf_array gradients[2];
        WF_GRAD(gradients, cross_entropy(data, weights.value, bias.value), weights.value,
                bias.value);
        adam(&weights, gradients[0], step);
        adam(&bias, gradients[1], step);
        wf_scope_end(scope);
        if (step == 3)
            example_is_warm(context);
    }
    example_print_costs(context);

    float fitted[FEATURES];
    double intercept;
    wf_status status = wf_read(weights.value, fitted, sizeof fitted);
    if (status == WF_OK)
        status = wf_read_real(bias.value, &intercept);
    if (status == WF_OK)
        printf("weights: %.4f %.4f %.4f %.4f\nbias: %.4f\n", fitted[0], fitted[1], fitted[2],
               fitted[3], intercept);
    return example_finish(context, status);
}
