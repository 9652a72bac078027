/* What the two halves of the export as C share. */
#ifndef WEFT_SRC_FUNCTION_EXPORT_H
#define WEFT_SRC_FUNCTION_EXPORT_H

#include "codegen/freestanding.h"
#include "src/function/state.h"

/* What the exported function gives, if it can fail. */
enum { EXPORT_BAD_NUMBER = 1, EXPORT_TOO_MANY_TRIPS = 2 };

/* export_numbers.c: appends the statements that work out the function's numbers and check them,
 * and gives what each number is. */
const freestanding_argument *export_numbers(const wf_function *function, freestanding_file *file,
                                            text *body);

#endif
