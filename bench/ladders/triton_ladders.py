"""The scoreboard's ladders in Triton. With no argument it times them, and with one it launches each rung once."""

import sys
from collections.abc import Callable
from typing import Any

import torch
import triton
import triton.language as tl

# A name, the finding that the next rung fixes, that rung, and the launch. See ladder.cuh.
Rung = tuple[str, str, str, Callable[[], Any]]


@triton.jit
def product(a: tl.tensor, b: tl.tensor, c: tl.tensor, side: tl.tensor,
            ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr) -> None:
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    columns = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)
    depths = tl.arange(0, DEPTH)
    sums = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(0, side, DEPTH):
        left = tl.load(a + rows[:, None] * side + start + depths[None, :])
        right = tl.load(b + columns[None, :] * side + start + depths[:, None])
        sums = tl.dot(left, right, sums)
    tl.store(c + rows[:, None] * side + columns[None, :], sums.to(tl.float16))


@triton.jit
def attend(q: tl.tensor, k: tl.tensor, v: tl.tensor, out: tl.tensor, length: tl.tensor,
           WIDTH: tl.constexpr, QUERIES: tl.constexpr, KEYS: tl.constexpr) -> None:
    head = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    own = head + (tl.program_id(0) * QUERIES + tl.arange(0, QUERIES))[:, None] * WIDTH
    queries = tl.load(q + own)
    most = tl.full((QUERIES,), -1e30, tl.float32)
    total = tl.zeros((QUERIES,), tl.float32)
    sums = tl.zeros((QUERIES, WIDTH), tl.float32)
    for start in range(0, length, KEYS):
        others = head + (start + tl.arange(0, KEYS))[:, None] * WIDTH
        scores = tl.dot(queries, tl.trans(tl.load(k + others))) * 0.125
        new_most = tl.maximum(most, tl.max(scores, 1))
        weights = tl.exp2(scores - new_most[:, None])
        fading = tl.exp2(most - new_most)
        total = total * fading + tl.sum(weights, 1)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + others), sums * fading[:, None])
        most = new_most
    tl.store(out + own, (sums / total[:, None]).to(tl.float16))


@triton.jit
def soften(x: tl.tensor, out: tl.tensor, row_stride: tl.tensor, column_stride: tl.tensor,
           COLUMNS: tl.constexpr) -> None:
    columns = tl.arange(0, COLUMNS)
    values = tl.load(x + tl.program_id(0) * row_stride + columns * column_stride)
    powers = tl.exp(values - tl.max(values, 0))
    tl.store(out + tl.program_id(0) * COLUMNS + columns, powers / tl.sum(powers, 0))


def climb(ladder: str, output: Any, rungs: list[Rung]) -> None:
    expected = None
    for name, fault, fixed_in, launch in rungs:
        output.zero_()
        torch.cuda.profiler.start()
        launch()
        torch.cuda.synchronize()
        torch.cuda.profiler.stop()
        if len(sys.argv) > 1:
            continue
        expected = output.clone() if expected is None else expected
        is_right = torch.allclose(output, expected, rtol=0.01, atol=0.002 * expected.abs().max().item())
        microseconds = 1000 * triton.testing.do_bench(launch, warmup=2, rep=10, return_mode="median")
        print(f"rung {ladder} {name} {fault} {fixed_in} {microseconds:.1f} {'right' if is_right else 'WRONG'}")


def products() -> None:
    side = 4096
    a, b, c = torch.randn(3, side, side, device="cuda", dtype=torch.float16)

    def tiles(rows: int, columns: int, depth: int, warps: int, stages: int) -> Callable[[], Any]:
        grid = (side // rows, side // columns)
        return lambda: product[grid](a, b, c, side, rows, columns, depth, num_warps=warps, num_stages=stages)

    climb("triton-gemm", c, [
        ("16x32", "small-tiles", "32x64", tiles(16, 32, 64, 2, 3)),
        ("32x64", "small-tiles", "64x128", tiles(32, 64, 64, 4, 3)),
        ("64x128", "small-tiles", "128x256", tiles(64, 128, 64, 4, 3)),
        ("one-stage", "shallow-pipeline", "128x256", tiles(128, 256, 64, 8, 1)),
        ("two-stages", "shallow-pipeline", "128x256", tiles(128, 256, 64, 8, 2)),
        ("four-warps", "local-memory", "128x256", tiles(128, 256, 64, 4, 4)),
        ("128x256", "tuned", "-", tiles(128, 256, 64, 8, 4)),
    ])


def attentions() -> None:
    heads, length, width = 64, 2048, 64
    q, k, v, out = torch.randn(4, heads, length, width, device="cuda", dtype=torch.float16)

    def tiles(queries: int, keys: int, warps: int, stages: int) -> Callable[[], Any]:
        grid = (length // queries, heads)
        return lambda: attend[grid](q, k, v, out, length, width, queries, keys, num_warps=warps, num_stages=stages)

    climb("attention", out, [
        ("16x16", "small-tiles", "32x32", tiles(16, 16, 2, 3)),
        ("32x32", "small-tiles", "128x64", tiles(32, 32, 2, 3)),
        ("one-stage", "shallow-pipeline", "128x64", tiles(128, 64, 8, 1)),
        ("two-warps", "local-memory", "128x64", tiles(128, 64, 2, 3)),
        ("128x64", "tuned", "-", tiles(128, 64, 8, 3)),
    ])


def softmaxes() -> None:
    rows, columns = 2048, 16384
    x, out = torch.randn(2, rows, columns, device="cuda")
    by_columns = x.t().contiguous().t()

    def of(source: Any, warps: int) -> Callable[[], Any]:
        return lambda: soften[(rows,)](source, out, *source.stride(), columns, num_warps=warps)

    climb("triton-softmax", out, [
        ("by-columns", "uncoalesced-global", "16-warps", of(by_columns, 16)),
        ("one-warp", "local-memory", "16-warps", of(x, 1)),
        ("16-warps", "tuned", "-", of(x, 16)),
    ])


if __name__ == "__main__":
    products()
    attentions()
    softmaxes()
