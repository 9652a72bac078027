/* What the formula compiler needs in order to make a function. */
#ifndef WEFT_SRC_FUNCTION_FUNCTION_H
#define WEFT_SRC_FUNCTION_FUNCTION_H

#include <weft/function.h>

/* Builds the results, as temporaries, from placeholders and symbols. A tracer that learns only as
 * it runs how many results there are may set the request's result_count, up to the limit. */
typedef wf_status function_tracer(void *user, const wf_array *arguments, wf_array *results);

typedef struct function_request {
    wf_context *context;
    size_t argument_count, result_count;
    const wf_array *models;   /* the arrays and numbers that the arguments are like */
    const char *const *names; /* it, or any one, may be NULL; they are copied */
    function_tracer *trace;
    void *user;
} function_request;

/* NULL on failure, as function_failed gives. */
wf_function *function_create(const function_request *request);

/* Remembers the thread's latest message as the reason for a NULL function, and returns NULL. */
wf_function *function_failed(wf_status status);

#endif
