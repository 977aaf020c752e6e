"""PyTorch programs that a profiler's hook could disturb.

python pytorch_hook.py cuda CASE...       on a GPU
python pytorch_hook.py LIBRARY CASE...    on the CPU, where the one custom operator launches on the fake driver

Each case prints only what must be the same with and without a profiler.
"""

import ctypes
import sys
import threading
import time

import torch
import torch._dynamo
import torch.utils._python_dispatch
from torch.utils.checkpoint import checkpoint

DEVICE = "cuda" if sys.argv[1] == "cuda" else "cpu"
library = None if DEVICE == "cuda" else ctypes.CDLL(sys.argv[1])


def ones(*sizes, **options):
    return torch.ones(sizes, device=DEVICE, **options)


def launch_double(values):
    if library:
        library.launch_kernel()
    return values * 2


torch.library.define("demo::double", "(Tensor values) -> Tensor")
torch.library.impl("demo::double", ("cpu", "cuda"), launch_double)
torch.library.register_fake("demo::double", torch.empty_like)


class Double(torch.autograd.Function):
    @staticmethod
    def forward(context, values):
        return torch.ops.demo.double(values)

    @staticmethod
    def backward(context, gradient):
        return torch.ops.demo.double(gradient)


def double(values):
    return Double.apply(values)


def dynamic_shapes():
    for kind in ("marked", "varying", "dynamic"):
        torch._dynamo.reset()
        torch._dynamo.utils.counters.clear()
        layer = torch.nn.Linear(8, 8, device=DEVICE)
        compiled = torch.compile(lambda x: double(layer(x)), backend="aot_eager", dynamic=kind == "dynamic" or None)
        for rows in range(40, 80, 8):
            batch = ones(rows, 8)
            if kind == "marked":
                torch._dynamo.mark_dynamic(batch, 0)
            compiled(batch).sum().backward()
        print(kind, torch._dynamo.utils.counters["stats"]["unique_graphs"], layer.bias.grad.sum().item())


TOWERS = """
def tower(x: Tensor):
    return [x.view(4, 4).t() for _ in range(2000)]

def towers(x: Tensor):
    futures = [torch.jit.fork(tower, x) for _ in range(4)]
    return [torch.jit.wait(future) for future in futures]
"""


def forked_scripts():
    unit = torch.jit.CompilationUnit(TOWERS)
    print(sum(unit.towers(double(ones(16)))[3][-1].sum().item() for _ in range(4)))


def nested_tensors():
    jagged = torch.nested.nested_tensor([ones(rows, 8) for rows in (3, 5)], layout=torch.jagged)
    print(double(torch.nn.Linear(8, 8, device=DEVICE)(jagged).relu().values()).sum().item())
    encoder = torch.nn.TransformerEncoder(torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 1).to(DEVICE)
    padding = torch.tensor([[False] * 4, [False] * 2 + [True] * 2], device=DEVICE)
    with torch.no_grad():
        padded = encoder.eval()(torch.randn(2, 4, 8).to(DEVICE), src_key_padding_mask=padding)
    print(double(padded).abs().sum().item(), (torch.eye(3, device=DEVICE).to_sparse_csr() @ ones(3, 2)).sum().item())


class HookedSamples(torch.utils.data.Dataset):
    """Each sample says whether its process has any callback in PyTorch's hook."""

    def __len__(self):
        return 4

    def __getitem__(self, _):
        has_callbacks = ctypes.CDLL("libtorch_cpu.so")._ZN2at18hasGlobalCallbacksEv
        has_callbacks.restype = ctypes.c_bool
        return torch.tensor(float(has_callbacks()))


def forked_workers():
    for _ in range(2):
        loader = torch.utils.data.DataLoader(HookedSamples(), num_workers=1, multiprocessing_context="fork")
        print([double(batch.to(DEVICE)).item() for batch in loader])


def threads():
    """Both threads' operators have the same sequence numbers, and the main thread runs their backward passes."""
    wide, narrow = ones(2, 48, requires_grad=True), ones(2, 3, 1, 1, 1, 1, requires_grad=True)
    losses = []
    jobs = (
        lambda: losses.extend(double(wide).sum() for _ in range(20)),  # WIDE
        lambda: losses.extend(double(narrow).sum() for _ in range(20)),  # NARROW
    )
    workers = [threading.Thread(target=job) for job in jobs]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    sum(losses).backward()
    print(wide.grad.sum().item(), narrow.grad.sum().item())


def checkpointing():
    def block(values):
        return double(values).square()  # CHECKPOINTED

    for is_reentrant in (False, True):
        values = ones(4, requires_grad=True)
        checkpoint(block, values, use_reentrant=is_reentrant).sum().backward()
        print(values.grad.sum().item())


class Launching(torch.utils._python_dispatch.TorchDispatchMode):
    """An optimizer's own operators launch nothing on the CPU, so each of them is made to."""

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        library.launch_kernel()
        return function(*arguments, **(options or {}))


def optimizers():
    weight = ones(4, requires_grad=True)
    weight.grad = ones(4)
    unfused, fused = torch.optim.AdamW([weight], foreach=True), torch.optim.AdamW([weight], fused=True)
    with Launching():
        unfused.step()  # UNFUSED
        fused.step()  # FUSED


class SlowSamples(torch.utils.data.Dataset):
    def __len__(self):
        return 100_000

    def __getitem__(self, _):
        time.sleep(0.02)
        return torch.ones(1)


def slow_loader(workers):
    for batch in torch.utils.data.DataLoader(SlowSamples(), num_workers=workers):  # LOADER
        double(batch)
        double(batch)


def loader_alone():
    slow_loader(0)


def loader_with_a_worker():
    slow_loader(1)


def short_epochs():
    """An epoch takes about a second, and ends with an evaluation at other lines."""
    weight = ones(4, requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=0.1)
    evaluation = compile("double(weight)\n" * 8, "evaluation.py", "exec")
    for _ in range(1000):
        for _ in range(100):
            library.launch_busy_kernel(10)  # FIRST OF STEP
            double(weight).sum().backward()
            with Launching():
                optimizer.step()
            library.wait_for_gpu()
        exec(evaluation)


def evaluation_first():
    """It evaluates for longer than it takes to know a main loop, and only then trains."""
    weight = ones(4, requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=0.1)
    end = time.monotonic() + 6
    while time.monotonic() < end:
        library.launch_busy_kernel(10)  # EVALUATION
        library.launch_kernel()
        library.wait_for_gpu()
    for _ in range(10_000):
        library.launch_busy_kernel(10)  # TRAINING
        double(weight).sum().backward()
        optimizer.step()
        library.wait_for_gpu()


def labels():
    with torch.profiler.record_function("wanted"):
        double(ones(4))  # LABELLED
    with torch.profiler.record_function("unwanted"):
        double(ones(4))


# Since Python 3.14, a loader's worker imports this file again.
if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    if library:
        library.launch_kernel()
    else:
        ones(1).item()
    time.sleep(0.2)  # The collector looks for PyTorch once CUDA has started.
    for case in sys.argv[2:]:
        globals()[case]()
    if library:
        library.wait_for_gpu()
