#include "commands.h"
#include "print.h"

#include <stdio.h>

static void print_profile(wf_context *context)
{
    fprintf(stderr, "%8s %10s %8s  %s\n", "launches", "ms", "GB/s", "kernel");
    for (int64_t row = 0; row < wf_profile_count(context); row++) {
        const double nanoseconds = (double)wf_profile_get(context, row, WF_PROFILE_NANOSECONDS);
        const double bytes = (double)wf_profile_get(context, row, WF_PROFILE_BYTES);
        fprintf(stderr, "%8lld %10.3f %8.1f  ",
                (long long)wf_profile_get(context, row, WF_PROFILE_LAUNCHES), nanoseconds / 1e6,
                nanoseconds > 0 ? bytes / nanoseconds : 0);
        for (const char *at = wf_profile_formula(context, row); at && *at; at++) {
            if (*at != '\n')
                fputc(*at, stderr);
            else if (at[1])
                fprintf(stderr, "\n%30s", "");
        }
        fputc('\n', stderr);
    }
}

outcome run_evaluate(session *current)
{
    REQUIRE(report_status(wf_eval(current->result_count, current->results)));
    REQUIRE(report_status(wf_sync(current->context)));
    if (current->given->stats)
        fprintf(stderr, "kernels: %lld\n", (long long)session_launches(current));
    if (current->given->profile)
        print_profile(current->context);
    return SUCCEEDED;
}

outcome run_deliver(const session *current, wf_status (*save)(wf_array, const char *),
                    outcome (*print)(wf_array))
{
    for (size_t at = 0; at < current->result_count; at++) {
        if (current->given->output_count > 0)
            REQUIRE(report_status(save(current->results[at], current->given->outputs[at])));
        else
            REQUIRE(print(current->results[at]));
    }
    return SUCCEEDED;
}

outcome command_run(session *current)
{
    REQUIRE(session_open(current, current->given->device));
    REQUIRE(session_load(current, false, input_load));
    REQUIRE(session_build(current));
    REQUIRE(run_evaluate(current));
    return run_deliver(current, wf_save_npy, print_array);
}
