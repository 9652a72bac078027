/* Floats in the fewest digits that tell them apart from their neighbours, as NumPy prints them. */
#ifndef WEFT_TOOLS_FLOAT_TEXT_H
#define WEFT_TOOLS_FLOAT_TEXT_H

#include <weft/weft.h>

enum { WORD_BYTES = 48 };

/* The layout that all the elements of an array share. */
typedef struct float_layout {
    wf_dtype dtype;
    bool scientific;
    int before, after, exponent; /* columns around the point, and the exponent's digits */
} float_layout;

float_layout float_layout_for(wf_dtype dtype, const long double *values, size_t count);
void float_text_element(float_layout layout, double real, char word[WORD_BYTES]);
void float_text_scalar(wf_dtype dtype, double real, char word[WORD_BYTES]);

#endif
