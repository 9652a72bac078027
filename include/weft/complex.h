/* Complex numbers. WF_C64 and WF_C128 are laid out as C's and NumPy's are. Element-wise functions,
 * reductions, scans and products take them wherever NumPy's do; see docs/complex.md. */
#ifndef WEFT_COMPLEX_H
#define WEFT_COMPLEX_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* A weak complex number: with float32 it gives complex64. Like wf_real's, it needs no release. */
WF_API wf_array wf_complex(double real, double imaginary);

/* From real parts, which broadcast. Zeros keep their signs, and infinities stay in their part. */
WF_API wf_array wf_complex_from(wf_array real, wf_array imaginary);

/* These four also take real arrays. */
WF_API wf_array wf_real_part(wf_array x);
WF_API wf_array wf_imag_part(wf_array x);
WF_API wf_array wf_conj(wf_array x);
WF_API wf_array wf_angle(wf_array x);

WF_END_DECLARATIONS

#endif
