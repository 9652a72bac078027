/* The names that stand for a value unless an argument takes them: pi, None, float32 and so on. */
#ifndef WEFT_SRC_FORMULA_CONSTANTS_H
#define WEFT_SRC_FORMULA_CONSTANTS_H

#include "src/formula/diagnostic.h"
#include "src/formula/value.h"

/* FORMULA_ABSENT if there is none. `qualified` says that the name followed "np.". */
value constant_find(span name, bool qualified);
void constant_offer_names(suggestion *search);

#endif
