#include "src/formula/function.h"

static const function *const families[] = {
    functions_numeric,     functions_arrange,  functions_types, functions_linalg,
    functions_elementwise, functions_reduce,   functions_view,  functions_create,
    functions_query,       functions_index,    functions_scan,  functions_product,
    functions_random,      functions_gradient, functions_order, functions_fft,
};

/* NumPy's and SciPy's names for element-wise functions, whose rows hold only the array API's. */
static const struct {
    const char *aliases, *name;
} aliases[] = {
    {"absolute", "abs"},
    {"arccos", "acos"},
    {"arccosh", "acosh"},
    {"arcsin", "asin"},
    {"arcsinh", "asinh"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"arctanh", "atanh"},
    {"invert|bitwise_not", "bitwise_invert"},
    {"left_shift", "bitwise_left_shift"},
    {"right_shift", "bitwise_right_shift"},
    {"true_divide|div", "divide"},
    {"gammaln", "lgamma"},
    {"mul", "multiply"},
    {"power", "pow"},
    {"mod", "remainder"},
    {"expit", "sigmoid"},
    {"sub", "subtract"},
    {"gamma", "tgamma"},
    {"fix", "trunc"},
    {"around", "round"},
    {"linalg.matmul", "matmul"},
    {"linalg.matrix_transpose", "matrix_transpose"},
    {"linalg.vecdot", "vecdot"},
};

const function *function_find(span name)
{
    for (size_t at = 0; at < sizeof aliases / sizeof *aliases; at++)
        if (span_among(name, aliases[at].aliases))
            name = span_of(aliases[at].name);
    for (size_t family = 0; family < sizeof families / sizeof(const function *); family++)
        for (const function *row = families[family]; row->names; row++)
            if (span_among(name, row->names))
                return row;
    return NULL;
}

void function_offer_names(suggestion *search)
{
    for (size_t family = 0; family < sizeof families / sizeof(const function *); family++)
        for (const function *row = families[family]; row->names; row++)
            suggestion_offer_each(search, row->names);
    for (size_t at = 0; at < sizeof aliases / sizeof *aliases; at++)
        suggestion_offer_each(search, aliases[at].aliases);
}

int function_parameter(const function *callee, span name)
{
    for (int at = 0; at < FUNCTION_MOST_PARAMETERS && callee->parameters[at]; at++)
        if (span_among(name, callee->parameters[at]))
            return at;
    return -1;
}
