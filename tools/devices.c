#include "commands.h"

#include <stdio.h>

enum { NAME_COLUMNS = 10 };

static void print_missing(wf_backend backend)
{
    printf("%-*s missing: ", NAME_COLUMNS, wf_backend_name(backend));
    for (const char *at = wf_last_error(); *at; at++) {
        putchar(*at);
        if (*at == '\n')
            printf("%*s ", NAME_COLUMNS, "");
    }
    putchar('\n');
}

static void print_device(wf_backend backend, int index)
{
    char name[32];
    snprintf(name, sizeof name, "%s:%d", wf_backend_name(backend), index);
    const char *description = wf_device_model(backend, index);
    printf("%-*s %s", NAME_COLUMNS, name, description ? description : wf_last_error());
    const int64_t memory = wf_device_memory(backend, index);
    if (memory > 0)
        printf(", %.1f GiB", (double)memory / (1 << 30));
    const int64_t nanoseconds = wf_device_timing(backend, index);
    if (nanoseconds > 0)
        printf(", %.3f ms\n", (double)nanoseconds / 1e6);
    else
        printf(", not timed: %s\n", wf_last_error());
}

outcome command_devices(int argc, char **argv)
{
    if (argc > 1)
        return report_misuse("'weft devices' takes no arguments, but was given '%s'", argv[1]);
    for (unsigned bit = 1; wf_backend_name((wf_backend)bit); bit *= 2) {
        const wf_backend backend = (wf_backend)bit;
        if (wf_backend_check(backend) != WF_OK)
            print_missing(backend);
        for (int index = 0; index < wf_device_count(backend); index++)
            print_device(backend, index);
    }
    const char *chosen = wf_default_device();
    printf("default: %s\n", chosen ? chosen : wf_last_error());
    wf_context *fastest = wf_open("fastest");
    printf("fastest: %s\n", fastest ? wf_context_name(fastest) : wf_last_error());
    wf_close(fastest);
    return SUCCEEDED;
}
