/* Heat spreads round a ring. The loop runs in constant memory, and a new dt compiles nothing. */
#include "setup.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    wf_context *context = setup_open();
    wf_array u = wf_keep(setup_split(WF_EXPR_IN(context, "exp(-linspace(-40, 40, 1000) ** 2)")));
    for (int step = 0; step < 10000; step++) {
        const double dt = 0.1 + 0.3 * step / 10000;
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, WF_EXPR("u + dt * (roll(u, 1) - 2 * u + roll(u, -1))", u, dt));
        wf_scope_end(scope);
    }

    /* Any failure above has flowed into u, so this is the only check. */
    double peak;
    const wf_status status = wf_read_real(WF_EXPR("max(u)", u), &peak);
    if (status == WF_OK)
        printf("peak %.6f, compiles %lld, most bytes %lld\n", peak,
               (long long)wf_count(context, WF_COUNT_COMPILES),
               (long long)wf_count(context, WF_COUNT_PEAK_BYTES));
    else
        fprintf(stderr, "heat: %s\n", wf_last_error());
    wf_close(context);
    return status == WF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
