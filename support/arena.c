#include "support/arena.h"

#include "support/float_mode.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32768 };

typedef struct arena_result {
    struct arena_result *previous;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
} block;

struct arena {
    block *volatile newest; /* volatile, because it is read after longjmp */
    block *volatile kept;
    jmp_buf escape;
};

static wf_status run_guarded(arena *scratch, wf_status (*stage)(arena *, void *), void *state)
{
    if (setjmp(scratch->escape))
        return error_out_of_memory();
    return stage(scratch, state);
}

void arena_result_free(arena_result *result)
{
    for (block *previous; result; result = previous) {
        previous = result->previous;
        free(result);
    }
}

wf_status arena_run_for_result(wf_status (*stage)(arena *scratch, void *state), void *state,
                               arena_result **result)
{
    arena scratch = {.newest = NULL};
    const float_mode mode = float_mode_enter();
    const wf_status status = run_guarded(&scratch, stage, state);
    float_mode_leave(mode);
    arena_result_free(scratch.newest);
    if (status == WF_OK && result)
        *result = scratch.kept;
    else
        arena_result_free(scratch.kept);
    return status;
}

wf_status arena_run(wf_status (*stage)(arena *scratch, void *state), void *state)
{
    return arena_run_for_result(stage, state, NULL);
}

static block *push_block(arena *scratch, block *volatile *chain, size_t room)
{
    block *fresh = malloc(sizeof *fresh + room);
    if (!fresh)
        longjmp(scratch->escape, 1);
    fresh->previous = *chain;
    fresh->used = 0;
    fresh->size = room;
    *chain = fresh;
    return fresh;
}

void *arena_keep(arena *scratch, const void *from, size_t bytes)
{
    void *copy = push_block(scratch, &scratch->kept, bytes)->bytes;
    return bytes > 0 ? memcpy(copy, from, bytes) : copy;
}

void *arena_allocate(arena *scratch, size_t count, size_t size)
{
    const size_t unit = alignof(max_align_t);
    const size_t bytes = (count * size + unit - 1) / unit * unit;
    block *current = scratch->newest;
    if (!current || current->size - current->used < bytes)
        current = push_block(scratch, &scratch->newest, bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES);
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
