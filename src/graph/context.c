#include "src/graph/context.h"

#include "src/graph/array.h"
#include "src/graph/handle.h"
#include "src/graph/hooks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <weft/function.h>

/* A plan weighs as much as it has steps, each of which pins a compiled kernel. */
enum { PLAN_CACHE_STEPS = 1024 };

static _Thread_local wf_array why_null;

wf_context *context_failed(wf_status status)
{
    why_null = array_error(status);
    return NULL;
}

wf_status context_check(const wf_context *context)
{
    if (context)
        return WF_OK;
    if (tag_kind_of(why_null) != TAG_ERROR)
        return error_set(WF_ERROR_ARGUMENT, "the context is NULL");
    const wf_status status = failure_report(why_null);
    error_format("the context did not open: %s", wf_last_error());
    return status == WF_OK ? WF_ERROR_ARGUMENT : status;
}

wf_status context_create(device *opened, context_evaluator *evaluate, wf_context **created)
{
    wf_context *context = aligned_alloc(_Alignof(wf_context), sizeof *context);
    if (!context)
        return error_out_of_memory();
    memset(context, 0, sizeof *context);
    context->device = opened;
    context->evaluate = evaluate;
    context->local = context;
    context->options[WF_OPT_FUSION] = 1;
    context->options[WF_OPT_DEFAULT_FLOAT] = WF_F64;
    context->options[WF_OPT_MAX_TRIPS] = 1000000;
    stripes_init(&context->graph);
    for (int at = 0; at <= LOAN_LISTS; at++)
        context->loans[at].lock = (pthread_mutex_t)BRIEF_LOCK_INITIALIZER;
    for (int at = 0; at < STRIPES; at++)
        cache_init(&context->plans[at], PLAN_CACHE_STEPS);
    *created = context;
    return WF_OK;
}

void wf_close(wf_context *context)
{
    if (!context)
        return;
    /* Wrapped memory goes last, when nothing is left to copy it for. */
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);)
        handle_end_unless_loan(handle);
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);)
        handle_end(handle);
    for (int at = 0; at < STRIPES; at++)
        cache_clear(&context->plans[at]);
    if (context->hooks) {
        context->hooks->close(context);
        wf_close(context->local);
    } else {
        device_close(context->device);
    }
    free(context);
}

wf_status wf_sync(wf_context *context)
{
    TRY(context_check(context));
    return hooks_agree(context, device_sync(context->device));
}

static wf_status check_option(const wf_context *context, wf_option option)
{
    TRY(context_check(context));
    if ((unsigned)option >= OPTION_COUNT)
        return error_set(WF_ERROR_ARGUMENT, "%d is not an option", (int)option);
    return WF_OK;
}

wf_status wf_set(wf_context *context, wf_option option, int64_t value)
{
    static const struct {
        const char *name, *range;
        int64_t low, high;
    } rules[OPTION_COUNT] = {
        [WF_OPT_THREADS] = {"WF_OPT_THREADS", "0 to 1024", 0, MOST_THREADS},
        [WF_OPT_FUSION] = {"WF_OPT_FUSION", "0 or 1", 0, 1},
        [WF_OPT_FAST_MATH] = {"WF_OPT_FAST_MATH", "0 or 1", 0, 1},
        [WF_OPT_MEMORY_LIMIT] = {"WF_OPT_MEMORY_LIMIT", "0 or more", 0, INT64_MAX},
        [WF_OPT_DEFAULT_FLOAT] = {"WF_OPT_DEFAULT_FLOAT", "WF_F32 or WF_F64", 0, 0},
        [WF_OPT_PROFILE] = {"WF_OPT_PROFILE", "0 or 1", 0, 1},
        [WF_OPT_MAX_TRIPS] = {"WF_OPT_MAX_TRIPS", "0 to 10^9", 0, WF_MAX_TRIPS},
        [WF_OPT_PORTABLE_MATH] = {"WF_OPT_PORTABLE_MATH", "0 or 1", 0, 1},
    };
    TRY(check_option(context, option));
    const bool is_allowed = option == WF_OPT_DEFAULT_FLOAT
                                ? value == WF_F32 || value == WF_F64
                                : value >= rules[option].low && value <= rules[option].high;
    if (!is_allowed)
        return error_set(WF_ERROR_ARGUMENT, "%s takes %s, not %" PRId64, rules[option].name,
                         rules[option].range, value);
    atomic_store(&context->local->options[option], value);
    if (option == WF_OPT_THREADS || option == WF_OPT_MEMORY_LIMIT || option == WF_OPT_PROFILE)
        device_set(context->device, option, value);
    return WF_OK;
}

int64_t wf_get(wf_context *context, wf_option option)
{
    return check_option(context, option) == WF_OK ? context_option(context, option) : -1;
}

int64_t wf_count(wf_context *context, wf_counter counter)
{
    if (context_check(context) != WF_OK)
        return -1;
    if ((unsigned)counter > WF_COUNT_COLLECTIVES)
        return error_set(-1, "%d is not a counter", (int)counter);
    if (counter >= WF_COUNT_MESSAGES)
        return context->hooks ? context->hooks->count(context, counter) : 0;
    if (counter != WF_COUNT_HANDLES)
        return device_count(context->device, counter);
    int64_t handles = context->hooks ? wf_count(context->local, counter) : 0;
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);)
        handles++;
    return handles;
}
