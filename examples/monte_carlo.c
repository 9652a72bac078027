/* Prices a European call from 10^8 random paths. Each is drawn, priced and summed inside one
 * kernel, so none is ever stored.
 *
 *     monte_carlo [PATHS] */
#include "example.h"

enum { BATCHES = 10, SEED = 2024 };

static const double spot = 100, strike = 110, volatility = 0.2, rate = 0.05, years = 1.5;

/* The discounted payoff's mean and mean square, over one standard normal draw for each path. */
static wf_status payoff_moments(wf_array moments[2], wf_array draws)
{
    return WF_EXPRS(moments, 2,
                    "drift = (rate - volatility ** 2 / 2) * years\n"
                    "final = spot * exp(drift + volatility * sqrt(years) * draws)\n"
                    "payoff = exp(-rate * years) * maximum(final - strike, 0)\n"
                    "mean(payoff), mean(payoff ** 2)",
                    draws, spot, strike, volatility, rate, years);
}

int main(int argc, char **argv)
{
    const int64_t paths = example_size(argc, argv, 100000000) / BATCHES * BATCHES;
    wf_context *context = wf_open(NULL);

    wf_array totals[2] = {wf_zeros(context, WF_F64, WF_SHAPE()),
                          wf_zeros(context, WF_F64, WF_SHAPE())};
    for (int batch = 0; batch < BATCHES; batch++) {
        const wf_scope scope = wf_scope_begin();
        wf_array moments[2];
        payoff_moments(moments, wf_random_normal(context, WF_F32, WF_SHAPE(paths / BATCHES), SEED,
                                                 (uint64_t)batch));
        for (int at = 0; at < 2; at++)
            wf_assign(&totals[at], wf_add(totals[at], wf_div(moments[at], wf_int(BATCHES))));
        wf_scope_end(scope);
        if (batch == 2)
            example_is_warm(context);
    }
    example_print_costs(context);

    double price, error;
    wf_status status = wf_read_real(totals[0], &price);
    if (status == WF_OK)
        status = wf_read_real(WF_EXPR("sqrt(($2 - $1 ** 2) / paths)", totals[0], totals[1], paths),
                              &error);
    if (status == WF_OK)
        printf("price: %.6f\nstandard error: %.6f\n", price, error);
    return example_finish(context, status);
}
