"""Writes special_fits.h, the polynomials behind the float32 special functions. It needs mpmath."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpmath as mp

# A thirtieth of float32's rounding error.
_TOLERANCE = 2e-9
_BEND = 4
_INVERSE_ERF_SHIFT = 6
# Its u goes no lower for a tail probability that float32 holds.
_INVERSE_ERF_LEAST = 0.234375


def _erfcx(x: Any) -> Any:
    return mp.exp(x * x) * mp.erfc(x)


def _scaled_bessel(order: int, x: Any) -> Any:
    return mp.besseli(order, x) * mp.exp(-x)


def _i1e_slope(x: Any) -> Any:
    return _scaled_bessel(0, x) - _scaled_bessel(1, x) * (1 + 1 / x)


def _on_half_line(function: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    return lambda t: function(_BEND * (1 - t) / (1 + t), (1 + t) / 2)


def _on_tails(function: Callable[[Any, Any, Any], Any]) -> Callable[[Any], Any]:
    def at(t: Any) -> Any:
        u = _INVERSE_ERF_LEAST + (1 - _INVERSE_ERF_LEAST) * (1 + t) / 2
        x = mp.sqrt(-mp.expm1(_INVERSE_ERF_SHIFT * (1 - 1 / u**2)))
        return function(x, mp.erfinv(x), u)

    return at


def _fit(function: Callable[[Any], Any]) -> list[float]:
    """The shortest Chebyshev interpolant that is close enough, as powers of t."""
    points = [mp.cos(mp.pi * (k + 0.5) / 200) for k in range(200)]
    exact = [*map(function, points)]
    inside = 1 - mp.mpf(10) ** -20  # At the ends, the functions are limits.
    for terms in range(8, 40):
        powers = [*map(float, mp.chebyfit(function, [-inside, inside], terms))]
        errors = (abs(mp.polyval(powers, t) / y - 1) for t, y in zip(points, exact, strict=True))
        if max(errors) < _TOLERANCE:
            return powers[::-1]
    raise ValueError("no polynomial is close enough")


def main() -> None:
    mp.mp.dps = 90
    peak = mp.findroot(_i1e_slope, 1.5)
    fits = {
        ("Erfcx", "erfcx(x) / u"): _on_half_line(lambda x, u: _erfcx(x) / u),
        ("ErfcxSlope", "erfcx'(x) / u^2"): _on_half_line(
            lambda x, u: 2 * (x * _erfcx(x) - 1 / mp.sqrt(mp.pi)) / u**2
        ),
        ("I0e", "i0e(x) / u^0.5"): _on_half_line(lambda x, u: _scaled_bessel(0, x) / u**0.5),
        ("I1e", "i1e(x) / (x u^1.5)"): _on_half_line(
            lambda x, u: _scaled_bessel(1, x) / x / u**1.5
        ),
        ("I0eSlope", "i0e'(x) / u^1.5"): _on_half_line(
            lambda x, u: (_scaled_bessel(1, x) - _scaled_bessel(0, x)) / u**1.5
        ),
        ("I1eSlope", "i1e'(x) / ((kI1ePeak - x) u^2.5)"): _on_half_line(
            lambda x, u: _i1e_slope(x) / (peak - x) / u**2.5
        ),
        ("ErfInv", "erfinv(x) u / x"): _on_tails(lambda x, y, u: y * u / x),
        ("ErfInvSlope", "erfinv'(x) (1 - x^2) / u"): _on_tails(
            lambda x, y, u: mp.sqrt(mp.pi) / 2 * mp.exp(y * y) * (1 - x * x) / u
        ),
    }
    tables = "".join(
        f"// {meaning}\nOF_HOST_DEVICE double {name}(double t) {{\n"
        f"  return Polynomial(t, {{{', '.join(f'{c:.14g}' for c in _fit(function))}}});\n}}\n\n"
        for (name, meaning), function in fits.items()
    )
    Path(__file__).with_suffix(".h").write_text(f"""\
// Written by special_fits.py. Each polynomial in t, from -1 to 1, is within {_TOLERANCE} of the
// function in its comment, relatively. For the inverse of erf, u is
// 1 / sqrt(1 - log(1 - x^2) / kInverseErfShift), and t is -1 at kInverseErfLeast and 1 at u = 1.
// For the others, x >= 0, u = kBend / (kBend + x) and t = 2 u - 1.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_FITS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_FITS_H_

#include "oneflow/user/kernels/simd/inline_math.h"

namespace oneflow::kernels::ops::special_fits {{

inline constexpr double kBend = {_BEND};
inline constexpr double kInverseErfShift = {_INVERSE_ERF_SHIFT};
inline constexpr double kInverseErfLeast = {_INVERSE_ERF_LEAST};
inline constexpr double kI1ePeak = {float(peak)};

{tables}}}  // namespace oneflow::kernels::ops::special_fits

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_FITS_H_
""")


if __name__ == "__main__":
    main()
