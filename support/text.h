/* A growing string. Running out of memory is remembered, and reported once by text_finish. */
#ifndef WEFT_SUPPORT_TEXT_H
#define WEFT_SUPPORT_TEXT_H

#include "support/error.h"

/* Starts as all zero. */
typedef struct text {
    char *characters;
    size_t length, capacity;
    bool failed;
} text;

void text_append_bytes(text *out, const void *bytes, size_t length);
void text_append(text *out, const char *string);
PRINTF_LIKE(2, 3) void text_print(text *out, const char *format, ...);

/* The contents so far; never NULL. */
const char *text_view(const text *from);

/* Hands the string to the caller, who frees it, and leaves `from` empty. */
wf_status text_finish(text *from, char **string);
void text_free(text *from);

#endif
