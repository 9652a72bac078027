/* A user of the macros that is both C11 and C++17; check_macros.sh builds it each way. */
#ifdef __cplusplus
extern "C" {
#endif
#include <weft/weft.h>
#ifdef __cplusplus
}
#endif

#include <stdio.h>

#ifndef UNUSED
#define UNUSED 0
#endif

enum { SHIFT = 1 };

int main(void)
{
    wf_context *context = wf_open("interp");
    const size_t count = 4;
    const float gain = 0.5F;
    const bool flag = true;
    wf_array made[2];
    WF_EXPRS_IN(context, made, 2, "arange(count), 0", count, UNUSED);
    const wf_array x = wf_clip(WF_EXPR_IN(context, "$1", made[0]), made[1], WF_NO_ARRAY);
    wf_array results[2];
    WF_EXPRS(results, 2, "sum(x * gain) + flag, roll(x, SHIFT)[0]", x, gain, flag, SHIFT);
    const wf_array joined =
        WF_CONCAT(0, WF_SLICE(x, WF_RANGE(1, 3)), wf_reshape(results[1], WF_SHAPE(1)));
    double answer = 0;
    if (WF_EVAL(results[0], joined) != WF_OK ||
        wf_read_real(WF_EXPR("$1 * $2 + sum(joined)", results[0], WF_EXPR("10"), joined),
                     &answer) != WF_OK)
        fprintf(stderr, "%s\n", wf_last_error());
    wf_close(context);
    return answer == 46 && wf_is_no_array(WF_NO_ARRAY) && !wf_is_no_array(x) ? 0 : 1;
}
