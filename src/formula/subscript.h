/* What NumPy's square brackets select: slices, arrays of positions and masks. */
#ifndef WEFT_SRC_FORMULA_SUBSCRIPT_H
#define WEFT_SRC_FORMULA_SUBSCRIPT_H

#include "src/ops/moving_slice.h"

enum { SUBSCRIPT_MOST_ITEMS = 2 * WF_MAX_RANK + 1 };

typedef struct subscript {
    int count;
    wf_index items[SUBSCRIPT_MOST_ITEMS];
    moving_bounds bounds[SUBSCRIPT_MOST_ITEMS];
    bool is_moving;                        /* whether any of those is set */
    wf_array arrays[SUBSCRIPT_MOST_ITEMS]; /* where one is not "no array", it is the item */
} subscript;

/* array[chosen], and `array` after array[chosen] = value. Both leave temporaries in the scope. */
wf_array subscript_get(wf_array array, const subscript *chosen);
wf_array subscript_set(wf_array array, const subscript *chosen, wf_array value);

#endif
