#include "src/formula/constants.h"

#include "codegen/dtype.h"
#include "src/graph/array.h"

#include <math.h>
#include <weft/array.h>

static const struct {
    const char *names;
    double real;
} reals[] = {{"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}};

/* Python's and NumPy's other names for types. */
static const struct {
    const char *names;
    wf_dtype dtype;
} type_aliases[] = {
    {"bool_", WF_BOOL},           {"int|intp", WF_I64},     {"half", WF_F16},
    {"single", WF_F32},           {"float|double", WF_F64}, {"csingle", WF_C64},
    {"complex|cdouble", WF_C128},
};

static wf_dtype find_dtype(span name)
{
    for (size_t at = 0; at < sizeof type_aliases / sizeof *type_aliases; at++)
        if (span_among(name, type_aliases[at].names))
            return type_aliases[at].dtype;
    char string[16] = {0};
    if (name.length >= sizeof string)
        return WF_NO_DTYPE;
    memcpy(string, name.start, name.length);
    return wf_dtype_from_name(string);
}

value constant_find(span name, bool qualified)
{
    for (size_t at = 0; at < sizeof reals / sizeof *reals; at++)
        if (span_among(name, reals[at].names))
            return value_of(array_literal(wf_real(reals[at].real)));
    /* A bare e is far more often a forgotten argument. */
    if (qualified && span_is(name, "e"))
        return value_of(array_literal(wf_real(M_E)));
    if (span_among(name, "True|False"))
        return value_of(array_literal(wf_bool(span_is(name, "True"))));
    if (span_among(name, "None|newaxis"))
        return (value){.kind = FORMULA_NONE};
    const wf_dtype dtype = find_dtype(name);
    return (value){.kind = dtype == WF_NO_DTYPE ? FORMULA_ABSENT : FORMULA_DTYPE, .dtype = dtype};
}

void constant_offer_names(suggestion *search)
{
    suggestion_offer_each(search, "True|False|None|newaxis");
    for (size_t at = 0; at < sizeof reals / sizeof *reals; at++)
        suggestion_offer_each(search, reals[at].names);
    for (int dtype = 0; dtype_is_valid(dtype); dtype++)
        suggestion_offer_each(search, wf_dtype_name((wf_dtype)dtype));
}
