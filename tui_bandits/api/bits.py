"""Two operations that Python and the processor spell differently. The compiler swaps in its own."""

import math


def wrapping_product(a: int, b: int) -> int:
    """a·b modulo 2⁶³, which Python's integers and 64-bit ones can agree on."""
    return int(a) * b & (2**63 - 1)


def power_of_two(exponent: int) -> float:
    """For exponents from −1022 to 1023."""
    return math.ldexp(1.0, exponent)
