/* The functions that a formula can call. A new one is a handler and a row in the table of its
 * family, in functions_*.c; a new family is also a line in function_table.c. */
#ifndef WEFT_SRC_FORMULA_FUNCTION_H
#define WEFT_SRC_FORMULA_FUNCTION_H

#include "codegen/operation.h"
#include "src/formula/diagnostic.h"
#include "src/formula/value.h"

enum { FUNCTION_MOST_PARAMETERS = 8 };

typedef struct invocation invocation;

typedef struct function {
    /* In all names, '|' sets off aliases. NULL ends a table. */
    const char *names;
    /* What to run: one of these four. The last three take arrays and nothing else. */
    value (*handler)(invocation *);
    wf_array (*unary)(wf_array);
    wf_array (*binary)(wf_array, wf_array);
    wf_array (*ternary)(wf_array, wf_array, wf_array);
    /* The first `required` must be given, and only the first `positional` may go unnamed. */
    const char *parameters[FUNCTION_MOST_PARAMETERS];
    int required, positional;
    bool is_attribute;   /* x.T, with no brackets */
    bool method_gathers; /* x.reshape(2, 3) is x.reshape((2, 3)) */
    int storage;         /* values that the handler may write to invocation->storage */
    const char *fields;  /* the names of a tuple's items, as in svd(a).S */
    bool is_operation;   /* it is a row of the operation table: */
    operation operation;
    /* For handlers that several rows share. */
    wf_array (*reduction)(wf_array, wf_axes, bool);
} function;

extern const function functions_create[], functions_index[], functions_product[],
    functions_random[], functions_scan[], functions_elementwise[], functions_gradient[],
    functions_query[], functions_reduce[], functions_view[];
extern const function functions_fft[], functions_order[];
extern const function functions_arrange[], functions_linalg[], functions_numeric[],
    functions_types[];

/* NULL if there is none. */
const function *function_find(span name);
bool function_is_unsupported(span name); /* NumPy has it */
void function_offer_names(suggestion *search);

/* The position of the parameter with this name, or -1. */
int function_parameter(const function *callee, span name);

static inline span function_first_name(const char *names)
{
    return span_next_name(&names);
}

#endif
