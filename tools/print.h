#ifndef WEFT_TOOLS_PRINT_H
#define WEFT_TOOLS_PRINT_H

#include "report.h"

/* Prints on standard output what NumPy's print would, with its default options. */
outcome print_array(wf_array array);

#endif
