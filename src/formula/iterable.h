/* What a `for` runs over: a tuple, a list, an array's rows, or range, zip, enumerate or reversed.
 */
#ifndef WEFT_SRC_FORMULA_ITERABLE_H
#define WEFT_SRC_FORMULA_ITERABLE_H

#include "src/formula/value.h"

/* Weak integers, which may be symbols. */
typedef struct range {
    wf_array start, stop, step;
} range;

/* Whether it is a range, perhaps reversed. */
bool iterable_is_range(const value *items);
wf_status iterable_to_range(const value *items, range *bounds);

/* Reads any symbol that the length depends on. */
wf_status iterable_length(const value *items, int64_t *length);

/* `position` is below the length. A tuple from zip or enumerate takes its room from `*storage`. */
wf_status iterable_item(const value *items, int64_t position, value **storage, value *item);

#endif
