/* What NumPy's square brackets select: slices, arrays of positions and masks. */
#ifndef WEFT_SRC_FORMULA_SUBSCRIPT_H
#define WEFT_SRC_FORMULA_SUBSCRIPT_H

#include <weft/view.h>

enum { SUBSCRIPT_MOST_ITEMS = 2 * WF_MAX_RANK + 1 };

typedef struct subscript {
    int count;
    wf_index items[SUBSCRIPT_MOST_ITEMS];
    wf_array arrays[SUBSCRIPT_MOST_ITEMS]; /* where one is not "no array", it is the item */
} subscript;

/* array[chosen], and `array` after array[chosen] = value. Both leave temporaries in the scope. */
wf_array subscript_get(wf_array array, const subscript *chosen);
wf_array subscript_set(wf_array array, const subscript *chosen, wf_array value);

#endif
