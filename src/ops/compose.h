/* What operations that are composed of public ones have in common. Results are temporaries. */
#ifndef WEFT_SRC_OPS_COMPOSE_H
#define WEFT_SRC_OPS_COMPOSE_H

#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"

#include <weft/weft.h>

#define LITERAL_INT(number) array_literal(wf_int(number))
#define LITERAL_REAL(number) array_literal(wf_real(number))

/* A formula of $1, $2, ... For operands that have been checked: an error would quote the text. */
#define COMPOSE_FORMULA(formula, ...) \
    compose_formula(formula, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
wf_array compose_formula(const char *formula, size_t count, const wf_array *arrays);

#define compose_fail(status, ...) array_error(error_set(status, __VA_ARGS__))

/* One public call. */
typedef struct composition {
    const char *caller;
    wf_scope scope;
    wf_status status;    /* of the inputs */
    wf_context *context; /* NULL if all of them are numbers */
    wf_dtype dtype;      /* that they promote to */
} composition;

/* Begins a scope and checks the inputs. The second refuses numbers alone. */
#define COMPOSE_BEGIN(caller, ...) compose_begin(caller, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
#define COMPOSE_BEGIN_ARRAYS(caller, ...) \
    compose_begin_arrays(caller, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
composition compose_begin(const char *caller, size_t count, const wf_array *inputs);
composition compose_begin_arrays(const char *caller, size_t count, const wf_array *inputs);

/* Ends the scope, and gives the result, or a failure in the caller's name. `result` is evaluated
 * only if the inputs were sound. */
#define COMPOSE_END(call, result) \
    compose_end(call, (call)->status == WF_OK ? (result) : array_error((call)->status))
wf_array compose_end(const composition *call, wf_array result);

/* The same for several results, unless `status` is a failure. Then, or if one of them is an error,
 * each becomes that error. */
wf_status compose_end_many(const composition *call, wf_status status, size_t count,
                           wf_array *results);

/* A number as an array of rank 0. */
wf_array compose_as_array(const composition *call, wf_array input);

/* The call's type if that is a float or complex, and otherwise the default float. */
wf_dtype compose_inexact_type(const composition *call);

/* array[start:stop] along one axis, which is not negative. */
wf_array compose_range(wf_array array, int axis, int64_t start, int64_t stop);

/* Moves one axis, or two, to the end. They are not negative; `second` may be -1 for none. */
wf_array compose_move_last(wf_array array, int first, int second);

/* The limits of a float type, or of a complex type's parts. */
typedef struct float_limits {
    double epsilon, largest, smallest_normal;
} float_limits;
float_limits compose_float_limits(wf_dtype dtype);

#endif
