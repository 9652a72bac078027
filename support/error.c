#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char latest[ERROR_MESSAGE_BYTES];

void error_format(const char *format, ...)
{
    char message[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(latest, message, strlen(message) + 1);
}

void error_rename(const char *name, size_t length)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_.";
    const char *reason = latest;
    while (strncmp(reason + strspn(reason, letters), ": ", 2) == 0)
        reason += strspn(reason, letters) + 2;
    error_format("%.*s%s%s", (int)length, name, length > 0 ? ": " : "", reason);
}

const char *wf_last_error(void)
{
    return latest;
}
