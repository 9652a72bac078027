/* The names in NumPy 2, its arrays and its linalg, fft and random modules that formulas lack. The
 * nearest name that they have is no guide to these: `sinc` is one letter from `sinh`. */
#include "src/formula/function.h"

static const char names[] =
    "accumulate|append|apply_along_axis|apply_over_axes|argpartition|"
    "argwhere|array2string|array_equal|array_equiv|array_repr|array_split|array_str|asanyarray|"
    "asarray_chkfinite|ascontiguousarray|asfortranarray|asmatrix|at|atleast_1d|atleast_2d|"
    "atleast_3d|average|bartlett|base|base_repr|beta|binary_repr|binomial|bitwise_count|"
    "blackman|block|bmat|broadcast|busday_count|busday_offset|"
    "busdaycalendar|byte|bytes_|byteswap|c_|char|character|choice|"
    "choose|clongdouble|common_type|complex256|"
    "complexfloating|compress|cond|copyto|"
    "ctypes|data|datetime64|datetime_as_string|datetime_data|default_rng|delete|"
    "device|diag_indices|diag_indices_from|diagflat|digitize|divmod|dsplit|"
    "dtypes|dump|dumps|ediff1d|einsum_path|emath|"
    "errstate|euler_gamma|exponential|extract|fft|fft2|fftfreq|fftn|fftshift|fill|"
    "fill_diagonal|flags|flat|flatiter|flexible|fliplr|flipud|float128|float_power|"
    "floating|format_float_positional|format_float_scientific|frexp|from_dlpack|"
    "frombuffer|fromfile|fromfunction|fromiter|frompyfunc|fromregex|fromstring|gcd|generic|"
    "genfromtxt|geomspace|get_printoptions|geterr|getfield|gumbel|hamming|hanning|"
    "heaviside|histogram2d|histogramdd|hsplit|i0|ifft|"
    "ifft2|ifftn|ifftshift|in1d|index_exp|indices|inexact|inner|insert|int_|intc|"
    "integer|intersect1d|irfft|irfft2|is_busday|iscomplex|iscomplexobj|"
    "isfortran|isnat|isneginf|isposinf|isreal|isrealobj|isscalar|issubdtype|item|"
    "itemsize|iterable|ix_|kaiser|kron|laplace|lcm|ldexp|lexsort|lib|linalg|load|loadtxt|"
    "logaddexp2|lognormal|logspace|long|longdouble|longlong|ma|mask_indices|matrix|"
    "matvec|may_share_memory|memmap|mgrid|"
    "min_scalar_type|mintypecode|modf|multi_dot|"
    "nbytes|ndarray|ndenumerate|ndindex|nditer|number|object_|ogrid|packbits|partition|"
    "permutation|piecewise|place|poisson|poly|poly1d|polyadd|polyder|polydiv|"
    "polyfit|polyint|polymul|polynomial|polysub|polyval|printoptions|ptp|put|"
    "put_along_axis|putmask|r_|rand|randn|ravel_multi_index|real_if_close|rec|"
    "recarray|record|reduce|reduceat|require|resize|rfft|rfft2|rfftfreq|"
    "rollaxis|roots|rot90|row_stack|s_|save|savetxt|savez|savez_compressed|seed|"
    "select|set_printoptions|setdiff1d|seterr|setfield|setflags|setxor1d|shares_memory|short|"
    "shuffle|signedinteger|sinc|sort_complex|spacing|split|str_|strides|"
    "strings|timedelta64|to_device|tobytes|tofile|tolist|trapezoid|"
    "trapz|tri|tril_indices|tril_indices_from|trim_zeros|triu_indices|"
    "triu_indices_from|ubyte|ufunc|uint|uintc|uintp|ulong|ulonglong|union1d|"
    "unpackbits|unravel_index|unsignedinteger|"
    "unwrap|ushort|vander|vdot|vecmat|vectorize|void|vsplit";

bool function_is_unsupported(span name)
{
    return span_among(name, names);
}
