#include "input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_integer(const char *value)
{
    const char *digits = value + (*value == '-' || *value == '+');
    return *digits && digits[strspn(digits, "0123456789")] == '\0';
}

static outcome parse_integer(const input_request *request, wf_array *array)
{
    errno = 0;
    *array = *request->value == '-' ? wf_int(strtoll(request->value, NULL, 10))
                                    : wf_uint(strtoull(request->value, NULL, 10));
    if (errno == ERANGE)
        return report_failure("%s=%s does not fit in 64 bits", request->name, request->value);
    return SUCCEEDED;
}

static wf_dtype dtype_before(const char *value, const char *end)
{
    char name[16] = {0};
    if (!end || (size_t)(end - value) >= sizeof name)
        return WF_NO_DTYPE;
    memcpy(name, value, (size_t)(end - value));
    return wf_dtype_from_name(name);
}

static outcome load_file(wf_context *context, const char *value, wf_array *array)
{
    const char *suffix = NULL;
    for (const char *at = value; (at = strstr(at, ".npz")); at++)
        if (at[4] == ':' || (at[4] == '\0' && !suffix))
            suffix = at + 4;
    if (!suffix) {
        *array = wf_load_npy(context, value);
        return report_status(wf_check(*array));
    }
    char *path = allocate_or_exit((size_t)(suffix - value) + 1, 1);
    memcpy(path, value, (size_t)(suffix - value));
    const outcome loaded = input_npz(context, path, *suffix ? suffix + 1 : NULL, array);
    free(path);
    return loaded;
}

outcome input_load(const input_request *request, wf_array *array, void **borrowed)
{
    const char *value = request->value, *bracket = strchr(value, '[');
    if (is_integer(value))
        return parse_integer(request, array);
    char *end;
    *array = wf_real(strtod(value, &end));
    if (*end == '\0')
        return SUCCEEDED;
    if (strcmp(value, "True") == 0 || strcmp(value, "False") == 0) {
        *array = wf_bool(*value == 'T');
        return SUCCEEDED;
    }
    if (bracket == value) {
        *array = wf_expr(request->context, value, 0, NULL, NULL);
        return report_status(wf_check(*array));
    }
    const wf_dtype dtype = dtype_before(value, bracket);
    if (dtype != WF_NO_DTYPE)
        return input_random(request, dtype, bracket + 1, array, borrowed);
    if (bracket && value[strlen(value) - 1] == ']')
        return report_misuse("%s=%s: the type is not one such as f32, i64, u8 or bool",
                             request->name, value);
    return load_file(request->context, value, array);
}
