#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *redirected;

FILE *report_stream(void)
{
    return redirected ? redirected : stderr;
}

void report_redirect(FILE *stream)
{
    redirected = stream;
}

void report_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: ", report_stream());
    vfprintf(report_stream(), format, arguments);
    fputc('\n', report_stream());
    va_end(arguments);
}

outcome report_flush(outcome result)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return report_failure("cannot write the output: %s", strerror(errno));
    return result;
}

void *allocate_or_exit(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        report_redirect(NULL);
        report_line("out of memory for %zu items of %zu bytes", count, size);
        exit(FAILED);
    }
    return memory;
}
