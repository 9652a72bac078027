#include "support/stack.h"

#include <string.h>

void *stack_grow(void *items, void *first, size_t *capacity, size_t needed, size_t size)
{
    void *grown = realloc(items == first ? NULL : items, 2 * needed * size);
    if (!grown)
        return items;
    if (items == first)
        memcpy(grown, first, *capacity * size);
    *capacity = 2 * needed;
    return grown;
}

void stack_free(void *items, void *first)
{
    if (items != first)
        free(items);
}
