/* Scratch memory for a pure stage, such as planning or lowering, freed all at once.
 *
 * Allocation never returns NULL: it abandons the stage, and arena_run reports the failure. So a
 * stage must hold no lock and own nothing outside its arena while it allocates. It runs in the
 * strict float mode, so that what it decides or prints is the same for every caller. */
#ifndef WEFT_SUPPORT_ARENA_H
#define WEFT_SUPPORT_ARENA_H

#include "support/error.h"

typedef struct arena arena;

wf_status arena_run(wf_status (*stage)(arena *scratch, void *state), void *state);

/* What a stage leaves behind. */
typedef struct arena_result arena_result;

/* arena_run, but on success what arena_keep gave lives on, until arena_result_free. */
wf_status arena_run_for_result(wf_status (*stage)(arena *scratch, void *state), void *state,
                               arena_result **result);
void arena_result_free(arena_result *result);

/* A copy of `bytes` bytes that belongs to the stage's result. */
__attribute__((returns_nonnull)) void *arena_keep(arena *scratch, const void *from, size_t bytes);

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_allocate(arena *scratch, size_t count, size_t size);
#define ARENA_NEW(scratch, type, count) \
    ((type *)arena_allocate(scratch, (size_t)(count), sizeof(type)))

PRINTF_LIKE(2, 3) char *arena_print(arena *scratch, const char *format, ...);

/* A growing array in an arena; starts as all zero. Growth moves the items. */
#define LIST(type)               \
    struct {                     \
        type *items;             \
        int32_t count, capacity; \
    }

/* Appends a value, which must not itself append to this list, and gives its position. */
#define LIST_PUSH(scratch, list, ...)                                                 \
    ((list).items = arena_grow(scratch, (list).items, (list).count, &(list).capacity, \
                               sizeof(__typeof__(*(list).items))),                    \
     (list).items[(list).count] = (__VA_ARGS__), (list).count++)

__attribute__((returns_nonnull)) void *arena_grow(arena *scratch, void *items, int32_t count,
                                                  int32_t *capacity, size_t size);

#endif
