"""Fourier transforms."""

from . import _types as _t
from ._function import bind_declared as _bind_declared

fft: _t.Transform
hfft: _t.Transform
ifft: _t.Transform
ihfft: _t.Transform
irfft: _t.Transform
rfft: _t.Transform

fft2: _t.Transforms
fftn: _t.Transforms
ifft2: _t.Transforms
ifftn: _t.Transforms
irfft2: _t.Transforms
irfftn: _t.Transforms
rfft2: _t.Transforms
rfftn: _t.Transforms

fftfreq: _t.Giving
fftshift: _t.Giving
ifftshift: _t.Giving
rfftfreq: _t.Giving

_bind_declared(__name__)
