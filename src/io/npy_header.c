#include "src/io/npy_header.h"

#include "codegen/dtype.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, PREFIX_BYTES = NPY_MAGIC_BYTES + 4, LONGEST_STRING = 31 };

static const char host_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

static const char *const type_codes[] = {
    [WF_BOOL] = "b1", [WF_I8] = "i1",  [WF_I16] = "i2", [WF_I32] = "i4", [WF_I64] = "i8",
    [WF_U8] = "u1",   [WF_U16] = "u2", [WF_U32] = "u4", [WF_U64] = "u8", [WF_F16] = "f2",
    [WF_BF16] = "V2", [WF_F32] = "f4", [WF_F64] = "f8", [WF_C64] = "c8", [WF_C128] = "c16",
};

static bool accept(const char **at, const char *word)
{
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    return true;
}

static wf_status damaged(const char *wanted)
{
    return error_set(WF_ERROR_FILE, "the header is damaged: expected %s", wanted);
}

/* What is not printable is replaced, since the string may go into a message. */
static wf_status parse_string(const char **at, char string[LONGEST_STRING + 1])
{
    if (!accept(at, "'") && !accept(at, "\""))
        return damaged("a string");
    const char *end = strchr(*at, (*at)[-1]);
    if (!end)
        return damaged("a closing quote");
    size_t length = 0;
    for (; *at < end && length < LONGEST_STRING; ++*at)
        string[length++] = (char)(**at >= ' ' && **at < 0x7F ? **at : '?');
    string[length] = '\0';
    *at = end + 1;
    return WF_OK;
}

static const char *describe_kind(char kind)
{
    switch (kind) {
    case 'c':
        return "complex numbers of an unusual width";
    case 'O':
        return "pickled Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
    case 'm':
        return "dates or times";
    case 'f':
        return "floats of an unusual width";
    default:
        return "a type";
    }
}

static wf_status parse_descr(const char **at, npy_header *header)
{
    if (accept(at, "["))
        return error_set(WF_ERROR_FILE, "it holds a structured array; save each field by itself");
    char descr[LONGEST_STRING + 1] = {0};
    TRY(parse_string(at, descr));
    const char *code = descr + (descr[0] && strchr("<>|=", descr[0]));
    for (int dtype = 0; dtype_is_valid(dtype); dtype++) {
        if (strcmp(code, type_codes[dtype]) == 0) {
            header->dtype = (wf_dtype)dtype;
            header->swapped = (descr[0] == '<' || descr[0] == '>') && descr[0] != host_order;
            return WF_OK;
        }
    }
    return error_set(WF_ERROR_FILE, "it holds %s ('%s'), which Weft does not have",
                     describe_kind(*code), descr);
}

static wf_status parse_order(const char **at, npy_header *header)
{
    header->fortran_order = accept(at, "True");
    return header->fortran_order || accept(at, "False") ? WF_OK : damaged("True or False");
}

static wf_status parse_shape(const char **at, npy_header *header)
{
    wf_shape *shape = &header->shape;
    shape->rank = 0;
    if (!accept(at, "("))
        return damaged("a tuple for the shape");
    while (!accept(at, ")")) {
        if (**at < '0' || **at > '9')
            return damaged("an extent of 0 or more");
        if (shape->rank == WF_MAX_RANK)
            return error_set(WF_ERROR_LIMIT, "its rank is above %d", WF_MAX_RANK);
        char *end;
        errno = 0;
        shape->extents[shape->rank++] = strtoll(*at, &end, 10);
        if (errno == ERANGE)
            return error_set(WF_ERROR_LIMIT, "an extent does not fit in 64 bits");
        *at = end + (*end == 'L'); /* Python 2's long integers */
        if (!accept(at, ",") && **at != ')')
            return damaged("',' or ')' in the shape");
    }
    return WF_OK;
}

static const struct {
    const char *key;
    wf_status (*parse)(const char **at, npy_header *header);
} fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

static wf_status parse_field(const char **at, npy_header *header, bool seen[FIELD_COUNT])
{
    char key[LONGEST_STRING + 1];
    TRY(parse_string(at, key));
    if (!accept(at, ":"))
        return damaged("':'");
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (strcmp(key, fields[field].key) == 0) {
            seen[field] = true;
            return fields[field].parse(at, header);
        }
    }
    return error_set(WF_ERROR_FILE, "the header has an unknown key, '%s'", key);
}

wf_status npy_header_parse(const char *dictionary, npy_header *header)
{
    const char *at = dictionary;
    bool seen[FIELD_COUNT] = {0};
    if (!accept(&at, "{"))
        return damaged("'{'");
    while (!accept(&at, "}")) {
        TRY(parse_field(&at, header, seen));
        if (!accept(&at, ",") && *at != '}')
            return damaged("',' or '}'");
    }
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!seen[field])
            return error_set(WF_ERROR_FILE, "the header has no '%s'", fields[field].key);
    return WF_OK;
}

size_t npy_header_write(wf_dtype dtype, wf_shape shape, char out[NPY_MOST_WRITTEN_BYTES])
{
    const size_t room = NPY_MOST_WRITTEN_BYTES;
    size_t length = PREFIX_BYTES;
    length += (size_t)snprintf(out + length, room - length,
                               "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                               wf_dtype_size(dtype) == 1 ? '|' : host_order, type_codes[dtype]);
    for (int64_t axis = 0; axis < shape.rank; axis++)
        length += (size_t)snprintf(out + length, room - length, "%s%lld", axis ? ", " : "",
                                   (long long)shape.extents[axis]);
    length += (size_t)snprintf(out + length, room - length, "%s), }", shape.rank == 1 ? "," : "");

    const size_t padded = (length / ALIGNMENT + 1) * ALIGNMENT, declared = padded - PREFIX_BYTES;
    memset(out + length, ' ', padded - length);
    out[padded - 1] = '\n';
    const unsigned char version_and_length[] = {1, 0, declared & 0xFF, (declared >> 8) & 0xFF};
    memcpy(out, NPY_MAGIC, NPY_MAGIC_BYTES);
    memcpy(out + NPY_MAGIC_BYTES, version_and_length, sizeof version_and_length);
    return padded;
}
