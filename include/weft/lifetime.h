/* How long handles live.
 *
 * A new handle is a temporary of its thread's innermost scope, or of its context outside any
 * scope. Ending a handle never harms the arrays that were built from it. */
#ifndef WEFT_LIFETIME_H
#define WEFT_LIFETIME_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Belongs to the thread that began it. The field is private. */
typedef struct wf_scope {
    uint64_t serial;
} wf_scope;

WF_API wf_scope wf_scope_begin(void);

/* Ends the scope's temporaries and any scope inside it, then evaluates together what wf_assign
 * assigned in it. Reports a failure of that evaluation or of wf_release, or a scope that has
 * already ended. */
WF_API wf_status wf_scope_end(wf_scope scope);

/* Ends the scope, and gives `array` back as a temporary of the enclosing one. */
WF_API wf_array wf_scope_return(wf_scope scope, wf_array array);

/* A new handle that lives until it is released. It is also a hint: a kept array is stored when
 * a kernel computes it anyway, and a temporary is not. */
WF_API wf_array wf_keep(wf_array array);

/* wf_keep without the hint, for wrappers in other languages. */
WF_API wf_array wf_hold(wf_array array);

/* Ends a handle, kept or temporary. Zero, weak scalars and errors are accepted and ignored;
 * a handle that has already ended is an error. So is having no room to copy wrapped memory that an
 * unevaluated array needs: the handle ends all the same, and that array is an error from then on.
 */
WF_API wf_status wf_release(wf_array array);

/* Keeps `array`, even an error, in `*variable`, and releases the old value, which may be zero
 * or a temporary. Returns the status of `array`. */
WF_API wf_status wf_assign(wf_array *variable, wf_array array);

WF_END_DECLARATIONS

#endif
