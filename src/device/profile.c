#include "jit/profile.h"
#include "src/graph/context.h"

static wf_status read_row(wf_context *context, int64_t position, profile_row *row)
{
    TRY(context_check(context));
    return profile_read(device_profile(context->device), position, row);
}

int64_t wf_profile_count(wf_context *context)
{
    return context_check(context) == WF_OK ? profile_count(device_profile(context->device)) : -1;
}

int64_t wf_profile_get(wf_context *context, int64_t row, wf_profile_field field)
{
    profile_row totals;
    if (read_row(context, row, &totals) != WF_OK)
        return -1;
    switch (field) {
    case WF_PROFILE_LAUNCHES:
        return totals.launches;
    case WF_PROFILE_NANOSECONDS:
        return totals.nanoseconds;
    case WF_PROFILE_BYTES:
        return totals.bytes;
    }
    error_format("%d is not a wf_profile_field", (int)field);
    return -1;
}

const char *wf_profile_formula(wf_context *context, int64_t row)
{
    profile_row totals;
    return read_row(context, row, &totals) == WF_OK ? totals.formula : NULL;
}

wf_status wf_profile_clear(wf_context *context)
{
    TRY(context_check(context));
    profile_clear(device_profile(context->device));
    return WF_OK;
}
