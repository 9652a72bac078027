"""Linear algebra. The last two axes hold the matrices, and the others are a batch."""

from . import _types as _t
from ._function import bind_declared as _bind_declared

det: _t.Unary
eigvals: _t.Unary
inv: _t.Unary
matrix_transpose: _t.Unary
svdvals: _t.Unary

matmul: _t.Binary
outer: _t.Binary
solve: _t.Binary

cholesky: _t.Giving
cross: _t.Giving
diagonal: _t.Giving
eigvalsh: _t.Giving
matrix_norm: _t.Giving
matrix_power: _t.Giving
matrix_rank: _t.Giving
norm: _t.Giving
pinv: _t.Giving
tensordot: _t.Giving
trace: _t.Giving
vecdot: _t.Giving
vector_norm: _t.Giving

eig: _t.GivingOther
eigh: _t.GivingOther
lstsq: _t.GivingOther
qr: _t.GivingOther
slogdet: _t.GivingOther
svd: _t.GivingOther

_bind_declared(__name__)
