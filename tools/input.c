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

/* Whether it is written as 2j or 1+2j is. */
static bool is_complex(const char *value, double parts[2])
{
    char *end;
    parts[0] = 0;
    parts[1] = strtod(value, &end);
    if (end != value && (*end == '+' || *end == '-')) {
        parts[0] = parts[1];
        parts[1] = strtod(value = end, &end);
    }
    return end != value && strcmp(end, "j") == 0;
}

static outcome parse_number(const input_request *request, wf_array *array)
{
    const char *value = request->value;
    if (is_integer(value))
        return parse_integer(request, array);
    double parts[2];
    *array = is_complex(value, parts)         ? wf_complex(parts[0], parts[1])
             : *value == 'T' || *value == 'F' ? wf_bool(*value == 'T')
                                              : wf_real(strtod(value, NULL));
    return SUCCEEDED;
}

/* Where the archive's path ends, or NULL if the value names none. */
static const char *find_archive_end(const char *value)
{
    const char *suffix = NULL;
    for (const char *at = value; (at = strstr(at, ".npz")); at++)
        if (at[4] == ':' || (at[4] == '\0' && !suffix))
            suffix = at + 4;
    return suffix;
}

input_kind input_classify(const char *value)
{
    const char *bracket = strchr(value, '[');
    char *end;
    (void)strtod(value, &end);
    if (*end == '\0' || strcmp(value, "True") == 0 || strcmp(value, "False") == 0 ||
        is_complex(value, (double[2]){0}))
        return INPUT_NUMBER;
    if (bracket == value)
        return INPUT_LIST;
    if (bracket && (dtype_before(value, bracket) != WF_NO_DTYPE || value[strlen(value) - 1] == ']'))
        return INPUT_RANDOM;
    return find_archive_end(value) ? INPUT_NPZ : INPUT_NPY;
}

wf_index input_rows(const input_request *request, int64_t rows)
{
    const int64_t parts = request->parts > 0 ? request->parts : 1, part = request->part;
    const int64_t extra = rows % parts,
                  first = part * (rows / parts) + (part < extra ? part : extra);
    return WF_RANGE(first, first + rows / parts + (part < extra));
}

static outcome load_archive(const input_request *request, wf_array *array)
{
    const char *value = request->value, *suffix = find_archive_end(value);
    char *path = allocate_or_exit((size_t)(suffix - value) + 1, 1);
    memcpy(path, value, (size_t)(suffix - value));
    const outcome loaded = input_npz(request->context, path, *suffix ? suffix + 1 : NULL, array);
    free(path);
    if (loaded == SUCCEEDED && request->parts > 0 && wf_rank(*array) > 0)
        *array = WF_SLICE(*array, input_rows(request, wf_extent(*array, 0)));
    return loaded;
}

static outcome load_random(const input_request *request, wf_array *array, void **borrowed)
{
    const char *bracket = strchr(request->value, '[');
    const wf_dtype dtype = dtype_before(request->value, bracket);
    if (dtype == WF_NO_DTYPE)
        return report_misuse("%s=%s: the type is not one such as f32, i64, u8 or bool",
                             request->name, request->value);
    return input_random(request, dtype, bracket + 1, array, borrowed);
}

outcome input_load(const input_request *request, wf_array *array, void **borrowed)
{
    const input_kind kind = input_classify(request->value);
    if (kind == INPUT_NUMBER)
        return parse_number(request, array);
    if (kind == INPUT_RANDOM)
        return load_random(request, array, borrowed);
    if (kind == INPUT_NPZ)
        return load_archive(request, array);
    *array = kind == INPUT_LIST ? wf_expr(request->context, request->value, 0, NULL, NULL)
                                : wf_load_npy(request->context, request->value);
    return report_status(wf_check(*array));
}
