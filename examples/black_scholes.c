/* Prices European calls as the spot moves. Only the price is written down: the Greeks are its
 * gradients, and gamma is the gradient of one of those. */
#include "example.h"

enum { OPTIONS = 5, TICKS = 20 };
enum { PRICE, DELTA, VEGA, RHO, THETA, GAMMA, COLUMNS };

static wf_array call_price(wf_array spot, wf_array strike, wf_array volatility, wf_array rate,
                           wf_array years)
{
    return WF_EXPR("spread = volatility * sqrt(years)\n"
                   "d1 = (log(spot / strike) + rate * years) / spread + spread / 2\n"
                   "d2 = d1 - spread\n"
                   "discounted = strike * exp(-rate * years)\n"
                   "(spot * erfc(-d1 / sqrt(2)) - discounted * erfc(-d2 / sqrt(2))) / 2",
                   spot, strike, volatility, rate, years);
}

/* Each option gets its own copy of a market figure, and so its own gradient. */
static wf_array variable_for_each(wf_array strike, double value)
{
    return WF_EXPR("variable(full_like(strike, value))", strike, value);
}

static wf_status revalue(wf_array strike, double spot_now, double table[COLUMNS][OPTIONS])
{
    const wf_array spot = variable_for_each(strike, spot_now);
    const wf_array volatility = variable_for_each(strike, 0.2);
    const wf_array rate = variable_for_each(strike, 0.05);
    const wf_array years = variable_for_each(strike, 1.5);

    wf_array columns[COLUMNS] = {call_price(spot, strike, volatility, rate, years)};
    WF_GRAD(&columns[DELTA], wf_sum(columns[PRICE], WF_ALL_AXES, false), spot, volatility, rate,
            years);
    WF_GRAD(&columns[GAMMA], wf_sum(columns[DELTA], WF_ALL_AXES, false), spot);
    columns[THETA] = wf_negative(columns[THETA]); /* as time passes, fewer years are left */

    void *destinations[COLUMNS];
    size_t bytes[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        destinations[column] = table[column];
        bytes[column] = sizeof table[column];
    }
    return wf_read_many(COLUMNS, columns, destinations, bytes);
}

int main(void)
{
    static const double strikes[OPTIONS] = {80, 90, 100, 110, 120};
    wf_context *context = wf_open(NULL);
    const wf_array strike = wf_from_host(context, WF_F64, WF_SHAPE(OPTIONS), strikes);

    double table[COLUMNS][OPTIONS];
    for (int tick = 1; tick <= TICKS; tick++) {
        const wf_scope scope = wf_scope_begin();
        const wf_status status = revalue(strike, 100 - 0.25 * (TICKS - tick), table);
        wf_scope_end(scope);
        if (status != WF_OK)
            return example_finish(context, status);
        if (tick == 1)
            example_is_warm(context);
    }
    example_print_costs(context);

    printf("%11s%14s%14s%14s%14s%14s%14s\n", "", "price", "delta", "vega", "rho", "theta", "gamma");
    for (int option = 0; option < OPTIONS; option++) {
        printf("strike %3.0f:", strikes[option]);
        for (int column = 0; column < COLUMNS; column++)
            printf("%14.9f", table[column][option]);
        printf("\n");
    }
    return example_finish(context, WF_OK);
}
