"""Loops of several kinds, each with a twin that has the first change that `advise` should name. None marks a region.

python loops.py CASE [fixed] [SECONDS]    prints the time of a late step, and a digest of a fixed step's result
"""

import hashlib
import sys
import time

FIXED = "fixed" in sys.argv


def generate():
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    torch.manual_seed(0)
    config = LlamaConfig(hidden_size=512, intermediate_size=1408, num_hidden_layers=4, num_attention_heads=8)
    with torch.device("cuda"):
        model = LlamaForCausalLM(config).to(torch.bfloat16).eval()
        prompt = torch.randint(3, 32000, (1, 16))
    # With a static cache, transformers compiles the forward pass and replays it as a CUDA graph.
    options = {"cache_implementation": "static"} if FIXED else {}

    def step():
        return model.generate(prompt, min_new_tokens=32, max_new_tokens=32, do_sample=False, **options)  # CHANGE

    return step, lambda tokens: tokens.cpu().numpy()


def compiled(mode="default"):
    import torch

    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high" if FIXED else "highest")
    layers = [torch.nn.Linear(2048, 4096), torch.nn.GELU(), torch.nn.Linear(4096, 2048), torch.nn.LayerNorm(2048)]
    net = torch.nn.Sequential(*layers).cuda()
    model = torch.compile(net, mode=mode)
    optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
    batch = torch.randn(4096, 2048, device="cuda")

    def step():
        optimizer.zero_grad()
        loss = model(batch).square().mean()  # CHANGE
        loss.backward()
        optimizer.step()
        return net[0].weight

    return step, lambda weight: weight.detach().cpu().numpy()


def graphed():
    return compiled("reduce-overhead")


def jax_loop():
    import jax
    import numpy as np

    def relax(field):
        for _ in range(50):
            field = jax.numpy.tanh(field * 1.5) - 0.25  # CHANGE
        return field

    advance = jax.jit(relax) if FIXED else relax
    start = jax.device_put(np.linspace(0, 1, 1 << 16, dtype=np.float32))
    return lambda: advance(start), np.asarray


def cupy_chain():
    import cupy

    def shade(values):
        return cupy.sqrt(values * values + 1) * 0.5 + values  # CHANGE

    apply = cupy.fuse()(shade) if FIXED else shade
    values = cupy.arange(1 << 26, dtype=cupy.float32)
    return lambda: apply(values), lambda result: result[:: 1 << 12].get()


def triton_stride():
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def row_sums(source, sums, row_step, column_step, COLUMNS: tl.constexpr):
        row = tl.program_id(0)
        values = tl.load(source + row * row_step + tl.arange(0, COLUMNS) * column_step)  # CHANGE
        tl.store(sums + row, tl.sum(values))

    torch.manual_seed(0)
    matrix = torch.rand(4096, 16384, device="cuda").t()
    matrix = matrix.contiguous() if FIXED else matrix
    sums = torch.empty(16384, device="cuda")

    def step():
        row_sums[(16384,)](matrix, sums, *matrix.stride(), COLUMNS=4096)
        return sums

    return step, lambda result: result.cpu().numpy()


def own_profiler():
    import torch

    torch.manual_seed(0)
    matrix = torch.randn(2048, 2048, device="cuda")
    (matrix @ matrix).sum().item()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        matrix @ matrix
    print("own events", sorted({event.name for event in profile.events()}))
    return lambda: matrix @ matrix, lambda result: result.cpu().numpy()  # CHANGE


def run(step, to_host, seconds):
    for _ in range(40 if sys.argv[1] != "generate" else 3):
        result = step()
    print("digest", hashlib.sha256(to_host(result).tobytes()).hexdigest())
    end = time.perf_counter() + seconds
    count = 1
    while True:
        start = time.perf_counter()
        for _ in range(count):
            result = step()
        to_host(result)
        spent = time.perf_counter() - start
        if time.perf_counter() > end:
            break
        count = max(1, round(0.5 * count / spent))
    print(f"step {1e3 * spent / count:.4f} ms")


run(*globals()[sys.argv[1]](), float(sys.argv[-1]) if sys.argv[-1].isdigit() else 2)
