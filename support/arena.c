#include "support/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32768 };

typedef struct block {
    struct block *previous;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
} block;

struct arena {
    block *volatile newest; /* volatile, because it is read after longjmp */
    jmp_buf escape;
};

static wf_status run_guarded(arena *scratch, wf_status (*stage)(arena *, void *), void *state)
{
    if (setjmp(scratch->escape))
        return error_out_of_memory();
    return stage(scratch, state);
}

wf_status arena_run(wf_status (*stage)(arena *scratch, void *state), void *state)
{
    arena scratch = {.newest = NULL};
    const wf_status status = run_guarded(&scratch, stage, state);
    for (block *current = scratch.newest, *previous; current; current = previous) {
        previous = current->previous;
        free(current);
    }
    return status;
}

void *arena_allocate(arena *scratch, size_t count, size_t size)
{
    const size_t unit = alignof(max_align_t);
    const size_t bytes = (count * size + unit - 1) / unit * unit;
    block *current = scratch->newest;
    if (!current || current->size - current->used < bytes) {
        const size_t room = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        current = malloc(sizeof *current + room);
        if (!current)
            longjmp(scratch->escape, 1);
        current->previous = scratch->newest;
        current->used = 0;
        current->size = room;
        scratch->newest = current;
    }
    void *memory = current->bytes + current->used;
    current->used += bytes;
    return memset(memory, 0, bytes);
}

char *arena_print(arena *scratch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_allocate(scratch, bytes, 1);
    va_start(arguments, format);
    vsnprintf(string, bytes, format, arguments);
    va_end(arguments);
    return string;
}

void *arena_grow(arena *scratch, void *items, int32_t count, int32_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 8;
    void *grown = arena_allocate(scratch, (size_t)*capacity, size);
    if (count > 0)
        memcpy(grown, items, (size_t)count * size);
    return grown;
}
