#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void report_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void *allocate_or_exit(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        report_line("out of memory for %zu items of %zu bytes", count, size);
        exit(FAILED);
    }
    return memory;
}
