#include "commands.h"

#include <stdio.h>
#include <string.h>

outcome command_show(session *current)
{
    /* The interpreter can describe every back end, and loads no driver. */
    REQUIRE(session_open(current, current->given->device ? current->given->device : "interp"));
    REQUIRE(session_load(current, true));
    REQUIRE(session_build(current));
    wf_status status = WF_OK;
    const char *listing =
        wf_inspect(current->given->format, current->result_count, current->results, &status);
    REQUIRE(report_status(status));
    fputs(listing, stdout);
    if (*listing && listing[strlen(listing) - 1] != '\n')
        putchar('\n');
    return SUCCEEDED;
}
