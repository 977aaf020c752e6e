"""Small programs in each framework. Each prints a digest of its result, which a profiler must not change.

python frameworks.py CASE
"""

import hashlib
import os
import sys


def torch_model():
    import torch

    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(256, 512), torch.nn.GELU(), torch.nn.Linear(512, 8)).cuda()
    return torch, model, torch.randn(64, 256).cuda()


def eager():
    torch, model, inputs = torch_model()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(2):
        torch.cuda.nvtx.range_push("step")
        optimizer.zero_grad()
        model(inputs).square().mean().backward()
        optimizer.step()
        torch.cuda.nvtx.range_pop()
    return model[0].weight.detach().cpu().numpy()


def expandable():
    os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
    return eager()


def graph():
    torch, model, inputs = torch_model()
    total = torch.zeros(64, 8, device="cuda")
    recorded = torch.cuda.CUDAGraph()
    with torch.no_grad():
        model(inputs)
        with torch.cuda.graph(recorded):
            total += model(inputs)
        for _ in range(3):
            recorded.replay()
    return total.cpu().numpy()


def triton_kernel():
    import torch
    from triton_scale import scale

    values = torch.arange(1 << 22, dtype=torch.float32).cuda()
    for _ in range(2):
        scale[(values.numel() // 1024,)](values, BLOCK=1024)
    return values.cpu().numpy()


def jax_steps():
    import jax
    import numpy as np

    # XLA picks a reduction's kernel by timing several, and a sum's last bits would depend on which one won.
    step = jax.jit(lambda x: jax.numpy.tanh(x * 1.5 - x.max(axis=0) / 4))
    values = jax.device_put(np.linspace(0, 1, 1 << 20, dtype=np.float32).reshape(1024, 1024))
    for _ in range(3):
        values = step(values)
    return np.asarray(values)


def cupy_kernels():
    import cupy

    source = 'extern "C" __global__ void twice(float* v) {\n  v[blockIdx.x * 256 + threadIdx.x] *= 2;\n}'
    values = cupy.arange(1 << 20, dtype=cupy.float32)
    values += 1
    cupy.RawKernel(source, "twice", options=("--generate-line-info",))((4096,), (256,), (values,))
    return values.get()


def bf16_matmul():
    import torch

    matrix = torch.ones(4096, 4096, dtype=torch.bfloat16).cuda()
    return (matrix @ matrix).cpu().float().numpy()


def own_profiler():
    torch, model, inputs = torch_model()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]):
        result = model(inputs)
    return result.detach().cpu().numpy()


print("digest", hashlib.sha256(globals()[sys.argv[1]]().tobytes()).hexdigest())
