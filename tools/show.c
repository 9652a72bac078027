#include "commands.h"

#include <stdio.h>
#include <string.h>

/* The graph and the plan depend on the device, so they are shown for the one that `run` would use.
 * Source is shown through the interpreter, which can describe every back end and loads no driver.
 */
static const char *device_to_show(const options *given)
{
    if (given->device || given->format == WF_AS_PLAN || given->format == WF_AS_DOT)
        return given->device;
    return "interp";
}

outcome show_results(const session *current)
{
    wf_status status = WF_OK;
    const char *listing =
        wf_inspect(current->given->format, current->result_count, current->results, &status);
    REQUIRE(report_status(status));
    fputs(listing, stdout);
    if (*listing && listing[strlen(listing) - 1] != '\n')
        putchar('\n');
    const long long earlier = session_launches(current);
    if (earlier > 0 && current->given->format == WF_AS_PLAN)
        printf("\n%lld more kernel%s ran first, to find a shape that depends on the data.\n",
               earlier, earlier == 1 ? "" : "s");
    return SUCCEEDED;
}

static outcome show_as_c(const session *current)
{
    wf_function *function =
        wf_compile(current->context, current->formula, current->given->input_count,
                   (const char *const *)current->names, current->inputs);
    wf_status status = WF_OK;
    const char *file = wf_function_export(function, current->given->name, &status);
    if (status == WF_OK)
        fputs(file, stdout);
    const outcome shown = report_status(status);
    wf_function_release(function);
    return shown;
}

outcome command_show(session *current)
{
    REQUIRE(session_open(current, device_to_show(current->given)));
    REQUIRE(session_load(current, true, input_load));
    if (current->given->format == WF_AS_C)
        return show_as_c(current);
    REQUIRE(session_build(current));
    /* A shape has been found from the zeros that stand in for random inputs. */
    if (session_launches(current) > 0) {
        REQUIRE(session_fill_random_inputs(current));
        REQUIRE(session_build(current));
    }
    return show_results(current);
}
