"""The Triton kernel of frameworks.py."""

import triton
import triton.language as tl


@triton.jit
def scale(values, BLOCK: tl.constexpr):
    at = values + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    loaded = tl.load(at)
    tl.store(at, loaded * 1.5 + 1)
