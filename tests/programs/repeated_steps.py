"""Trains two like layers for many steps, then leaves the loop, and says whether PyTorch's operators were on.

python repeated_steps.py
"""

import torch

first, second = (torch.nn.Linear(256, 256, bias=False, device="cuda") for _ in range(2))
batch = torch.ones(256, 256, device="cuda", requires_grad=True)


def step():
    hidden = first(batch)
    loss = second(hidden).sum()
    loss.backward()


for _ in range(300):
    step()
print("operators in the loop:", torch.autograd._profiler_enabled())
with torch.no_grad():
    torch.sin(batch)
    torch.cos(batch)
torch.cuda.synchronize()
