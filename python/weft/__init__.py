"""Lazy array maths, compiled at run time into fused kernels.

The namespace follows the Python array API standard. Each name that is declared below with no value
is the formulas' function of that name, which `bind_declared` defines.
"""

import math as _math
import os as _os

import numpy as _np

from . import _core, _devices, _standard
from . import _types as _t
from . import fft as fft
from . import linalg as linalg
from ._array import API_VERSIONS as _API_VERSIONS
from ._array import Array as Array
from ._array import Number as _Number
from ._evaluate import evaluate as evaluate
from ._function import bind_declared as _bind_declared
from ._jit import Jit as Jit
from ._jit import grad as grad
from ._jit import jit as jit

__version__ = _core.version
__array_api_version__ = _API_VERSIONS[-1]
__array_namespace_info__ = _standard.Info

e, inf, nan, pi = _math.e, _math.inf, _math.nan, _math.pi
newaxis = None

# These equal the arrays' dtypes. A dtype itself would not do, since float64's equals None.
bool = _np.bool
int8 = _np.int8
int16 = _np.int16
int32 = _np.int32
int64 = _np.int64
uint8 = _np.uint8
uint16 = _np.uint16
uint32 = _np.uint32
uint64 = _np.uint64
float16 = _np.float16
bfloat16 = _t.ExtraType.bfloat16
float32 = _np.float32
float64 = _np.float64
complex64 = _np.complex64
complex128 = _np.complex128

counters = _devices.counters
default_device = _devices.default_device
devices = _devices.devices
set_default_device = _devices.set_default_device
set_options = _devices.set_options

asarray = _standard.asarray
astype = _standard.astype
broadcast_arrays = _standard.broadcast_arrays
broadcast_shapes = _standard.broadcast_shapes
compute = _standard.compute
copy = _standard.copy
from_dlpack = _standard.from_dlpack
meshgrid = _standard.meshgrid
reshape = _standard.reshape
result_type = _standard.result_type
unstack = _standard.unstack

abs: _t.Unary
acos: _t.Unary
acosh: _t.Unary
asin: _t.Unary
asinh: _t.Unary
atan: _t.Unary
atanh: _t.Unary
bitwise_invert: _t.Unary
cbrt: _t.Unary
ceil: _t.Unary
conj: _t.Unary
cos: _t.Unary
cosh: _t.Unary
degrees: _t.Unary
erf: _t.Unary
erfc: _t.Unary
exp: _t.Unary
exp2: _t.Unary
expm1: _t.Unary
flatnonzero: _t.Unary
floor: _t.Unary
imag: _t.Unary
isfinite: _t.Unary
isinf: _t.Unary
isnan: _t.Unary
lgamma: _t.Unary
log: _t.Unary
log10: _t.Unary
log1p: _t.Unary
log2: _t.Unary
logical_not: _t.Unary
matrix_transpose: _t.Unary
negative: _t.Unary
positive: _t.Unary
radians: _t.Unary
ravel: _t.Unary
real: _t.Unary
reciprocal: _t.Unary
rint: _t.Unary
rsqrt: _t.Unary
sigmoid: _t.Unary
sign: _t.Unary
signbit: _t.Unary
sin: _t.Unary
sinh: _t.Unary
sqrt: _t.Unary
square: _t.Unary
stop_gradient: _t.Unary
tan: _t.Unary
tanh: _t.Unary
tgamma: _t.Unary
trunc: _t.Unary
unique_values: _t.Unary

add: _t.Binary
atan2: _t.Binary
bitwise_and: _t.Binary
bitwise_left_shift: _t.Binary
bitwise_or: _t.Binary
bitwise_right_shift: _t.Binary
bitwise_xor: _t.Binary
copysign: _t.Binary
divide: _t.Binary
dot: _t.Binary
equal: _t.Binary
floor_divide: _t.Binary
fmax: _t.Binary
fmin: _t.Binary
fmod: _t.Binary
greater: _t.Binary
greater_equal: _t.Binary
hypot: _t.Binary
less: _t.Binary
less_equal: _t.Binary
logaddexp: _t.Binary
logical_and: _t.Binary
logical_or: _t.Binary
logical_xor: _t.Binary
matmul: _t.Binary
maximum: _t.Binary
minimum: _t.Binary
multiply: _t.Binary
nextafter: _t.Binary
not_equal: _t.Binary
outer: _t.Binary
pow: _t.Binary
remainder: _t.Binary
segment_sum: _t.Binary
subtract: _t.Binary

all: _t.Reduction
any: _t.Reduction
argmax: _t.Reduction
argmin: _t.Reduction
count_nonzero: _t.Reduction
max: _t.Reduction
median: _t.Reduction
min: _t.Reduction
nanargmax: _t.Reduction
nanargmin: _t.Reduction
nanmax: _t.Reduction
nanmedian: _t.Reduction
nanmin: _t.Reduction

mean: _t.TypedReduction
nanmean: _t.TypedReduction
nanprod: _t.TypedReduction
nansum: _t.TypedReduction
prod: _t.TypedReduction
sum: _t.TypedReduction

nanstd: _t.Spread
nanvar: _t.Spread
std: _t.Spread
var: _t.Spread

cumulative_max: _t.AlongAxes
cumulative_min: _t.AlongAxes
expand_dims: _t.AlongAxes
flip: _t.AlongAxes
squeeze: _t.AlongAxes

concat: _t.Join
concatenate: _t.Join
stack: _t.Join

empty: _t.Filled
ones: _t.Filled
zeros: _t.Filled

empty_like: _t.FilledLike
ones_like: _t.FilledLike
zeros_like: _t.FilledLike

allclose: _t.Giving
angle: _t.Giving
arange: _t.Giving
argsort: _t.Giving
bincount: _t.Giving
broadcast_to: _t.Giving
clip: _t.Giving
column_stack: _t.Giving
convolve: _t.Giving
corrcoef: _t.Giving
correlate: _t.Giving
cov: _t.Giving
cross: _t.Giving
csr_matmul: _t.Giving
cumprod: _t.Giving
cumsum: _t.Giving
cumulative_prod: _t.Giving
cumulative_sum: _t.Giving
diag: _t.Giving
diagonal: _t.Giving
diff: _t.Giving
einsum: _t.Giving
eye: _t.Giving
fma: _t.Giving
full: _t.Giving
full_like: _t.Giving
hstack: _t.Giving
integers: _t.Giving
interp: _t.Giving
isclose: _t.Giving
isin: _t.Giving
linspace: _t.Giving
moveaxis: _t.Giving
nan_to_num: _t.Giving
nanquantile: _t.Giving
normal: _t.Giving
pad: _t.Giving
percentile: _t.Giving
permute_dims: _t.Giving
quantile: _t.Giving
repeat: _t.Giving
roll: _t.Giving
round: _t.Giving
scatter: _t.Giving
scatter_along_axis: _t.Giving
searchsorted: _t.Giving
sliding_window_view: _t.Giving
sort: _t.Giving
swapaxes: _t.Giving
take: _t.Giving
take_along_axis: _t.Giving
tensordot: _t.Giving
tile: _t.Giving
trace: _t.Giving
transpose: _t.Giving
tril: _t.Giving
triu: _t.Giving
uniform: _t.Giving
vecdot: _t.Giving
vstack: _t.Giving
where: _t.Giving

can_cast: _t.GivingOther
finfo: _t.GivingOther
gradient: _t.GivingOther
histogram: _t.GivingOther
iinfo: _t.GivingOther
isdtype: _t.GivingOther
nonzero: _t.GivingOther
top_k: _t.GivingOther
unique: _t.GivingOther
unique_all: _t.GivingOther
unique_counts: _t.GivingOther
unique_inverse: _t.GivingOther

_bind_declared(__name__)
_core.configure(
    Array,
    _Number,
    _np.ndarray,
    _np.generic,
    tuple(_t.DTYPES.values()),
    _np.empty,
    _t.to_numpy,
    _t.to_dtype,
    default_device,
    _np.exceptions.AxisError,
)
_os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=lambda: _core.after_fork(False),
    after_in_child=lambda: _core.after_fork(True),
)
