#include "support/stack.h"

#include <string.h>

void *stack_grow(void *items, void *first, size_t *capacity, size_t needed, size_t size)
{
    void *grown = calloc(2 * needed, size);
    if (!grown)
        return items;
    memcpy(grown, items, *capacity * size);
    stack_free(items, first);
    *capacity = 2 * needed;
    return grown;
}

void stack_free(void *items, void *first)
{
    if (items != first)
        free(items);
}
