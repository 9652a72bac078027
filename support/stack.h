/* A growing array that starts in its owner's own storage, so that small uses allocate nothing. */
#ifndef WEFT_SUPPORT_STACK_H
#define WEFT_SUPPORT_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define STACK(type, built_in)   \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
        type first[built_in];   \
    }

#define STACK_ITEM_BYTES(stack) sizeof(__typeof__((stack).first[0]))

#define STACK_INIT(stack)                              \
    ((stack).items = (stack).first, (stack).count = 0, \
     (stack).capacity = sizeof(stack).first / STACK_ITEM_BYTES(stack))

/* Makes room for `more` items; false if memory ran out. */
#define STACK_RESERVE(stack, more)                                                 \
    ((stack).count + (more) <= (stack).capacity ||                                 \
     ((stack).items = stack_grow((stack).items, (stack).first, &(stack).capacity,  \
                                 (stack).count + (more), STACK_ITEM_BYTES(stack)), \
      (stack).count + (more) <= (stack).capacity))

#define STACK_PUSH(stack, ...) \
    (STACK_RESERVE(stack, 1) && ((stack).items[(stack).count++] = (__VA_ARGS__), true))

#define STACK_FREE(stack) stack_free((stack).items, (stack).first)

/* On failure, returns `items` and leaves `*capacity` alone. */
__attribute__((returns_nonnull)) void *stack_grow(void *items, void *first, size_t *capacity,
                                                  size_t needed, size_t size);
void stack_free(void *items, void *first);

#endif
