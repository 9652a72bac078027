/* Weft: lazy array maths, compiled at run time into fused kernels.
 *
 * Operations build a graph and compute nothing. Reading a result fuses its graph into kernels, and
 * runs them. Every function may be called from any thread. docs/guide.md explains the terms.
 *
 * A list of any length comes after a call's other inputs, and the macro of the same name in
 * capitals lets you write it out. Names with "detail" in them are not for use. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "arrange.h"
#include "array.h"
#include "complex.h"
#include "context.h"
#include "device.h"
#include "elementwise.h"
#include "evaluate.h"
#include "fft.h"
#include "formula.h"
#include "function.h"
#include "gradient.h"
#include "indexing.h"
#include "lifetime.h"
#include "linalg.h"
#include "npy.h"
#include "numeric.h"
#include "order.h"
#include "product.h"
#include "random.h"
#include "reduce.h"
#include "reduce_nan.h"
#include "scan.h"
#include "select.h"
#include "types.h"
#include "view.h"
#include "window.h"

#endif
