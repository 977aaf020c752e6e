"""Trains a small model with one planted waste of memory, and prints the peak that PyTorch's allocator counts.

python memory_faults.py FAULT [MEGABYTES]

With MEGABYTES it runs on the CPU, as a fake GPU of that size, and tests/fakes/tensor_allocator.cpp must be preloaded.
"""

import contextlib
import ctypes
import sys
import threading

import torch
from torch import nn

fault = sys.argv[1]
device = "cpu" if sys.argv[2:] else "cuda"
if device == "cpu":
    ctypes.CDLL("libc10.so", ctypes.RTLD_GLOBAL)
    fake = ctypes.CDLL(None)
    fake.max_memory_allocated.restype = ctypes.c_uint64
    fake.start_fake_gpu(ctypes.c_uint64(int(sys.argv[2]) << 20))

WIDTH = 64
ROWS = 512


class Model(nn.Module):
    def __init__(self, classes):
        super().__init__()
        layers = [nn.Linear(WIDTH, WIDTH, device=device) for _ in range(12)]  # weights
        self.layers = nn.ModuleList(layers)
        self.head = nn.Linear(WIDTH, classes, device=device)

    def forward(self, values):
        for layer in self.layers:
            values = torch.tanh(layer(values))  # activations
        logits = self.head(values)
        if fault == "wide-copy":
            logits = logits.double()  # wide-copy
        return logits.square().mean()


def batch(rows):
    return torch.randn(rows, WIDTH, device=device)


def train(model, steps):
    optimizer = torch.optim.Adam(model.parameters())
    history = []
    for _ in range(steps):
        model(batch(ROWS)).backward()  # train
        optimizer.step()  # optimizer
        optimizer.zero_grad()
        if fault == "kept-graph":
            history.append(model(batch(ROWS // 8)))  # kept-graph


def evaluate(model):
    with contextlib.nullcontext() if fault == "no-no-grad" else torch.no_grad():
        return model(batch(4 * ROWS)).item()  # no-no-grad


torch.manual_seed(0)
network = Model(1024 if fault == "wide-copy" else 8)
if fault == "endless":
    threading.Thread(target=threading.Event().wait, daemon=True).start()  # As the driver's own threads wait.
    train(network, 3)
    print("peak", fake.max_memory_allocated(), flush=True)
    train(network, 10**9)
train(network, 40)
if fault != "wide-copy":
    print("loss", evaluate(network))
if fault == "too-large":
    batch(ROWS << 20)  # too-large
print("peak", fake.max_memory_allocated() if device == "cpu" else torch.cuda.max_memory_allocated())
