/* A formula with its inputs on a context: what run, show and bench have in common. */
#ifndef WEFT_TOOLS_SESSION_H
#define WEFT_TOOLS_SESSION_H

#include "input.h"
#include "options.h"

/* Starts as all zero. The steps go in the order below, and session_close follows any of them.
 * A command that makes its own context sets `context` in place of session_open. */
typedef struct session {
    const options *given;
    char *formula_from_file;
    const char *formula;
    char **names;
    wf_array *inputs, *results;
    void **borrowed;
    size_t result_count;
    wf_context *context;
    int64_t earlier_launches;
    void (*arrange)(
        struct session *current); /* if it is set, sees the inputs once all are loaded */
} session;

/* Checks all that needs no device and no data, so that a slip is reported at once. */
outcome session_prepare(session *current, const options *given);
outcome session_open(session *current, const char *device);
/* Applies the options to the context, and loads the inputs. */
outcome session_load(session *current, bool shapes_only, input_loader *load);
/* Gives their data to the inputs that were loaded as shapes only. */
outcome session_fill_random_inputs(session *current);
/* Sets `results`, as temporaries. Evaluates only what a shape depends on, such as a mask. */
outcome session_build(session *current);
/* The kernels that have run since session_build began. */
int64_t session_launches(const session *current);
void session_close(session *current);

#endif
