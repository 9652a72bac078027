#ifndef WEFT_TOOLS_PRINT_H
#define WEFT_TOOLS_PRINT_H

#include "report.h"

/* Prints on standard output what NumPy's print would, with its default options. */
outcome print_array(wf_array array);

/* An array that has this many rows of `row_size` elements, or more, prints as its ends alone. */
int64_t print_rows_for_summary(int64_t row_size);

#endif
