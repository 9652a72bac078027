#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(text *out, size_t more)
{
    if (out->failed)
        return false;
    if (out->length + more < out->capacity)
        return true;
    const size_t capacity = 2 * (out->length + more) + 64;
    char *grown = realloc(out->characters, capacity);
    if (!grown) {
        out->failed = true;
        return false;
    }
    out->characters = grown;
    out->capacity = capacity;
    return true;
}

void text_append_bytes(text *out, const void *bytes, size_t length)
{
    if (!reserve(out, length))
        return;
    memcpy(out->characters + out->length, bytes, length);
    out->length += length;
    out->characters[out->length] = '\0';
}

void text_append(text *out, const char *string)
{
    text_append_bytes(out, string, strlen(string));
}

void text_print(text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!reserve(out, length))
        return;
    va_start(arguments, format);
    vsnprintf(out->characters + out->length, length + 1, format, arguments);
    va_end(arguments);
    out->length += length;
}

const char *text_view(const text *from)
{
    return from->characters ? from->characters : "";
}

wf_status text_finish(text *from, char **string)
{
    text_append(from, "");
    if (from->failed) {
        text_free(from);
        return error_out_of_memory();
    }
    *string = from->characters;
    *from = (text){0};
    return WF_OK;
}

void text_free(text *from)
{
    free(from->characters);
    *from = (text){0};
}
