"""A loop on the fake driver in which the host stalls once in 20 steps.

python host_stalls.py LIBRARY CAUSE [STEPS]

A comment with the cause's name marks the line that stalls.
"""

import ctypes
import fcntl
import gc
import os
import sys
import threading
import time

STALL_S = 0.08


def soon(action):
    threading.Timer(STALL_S, action).start()


def garbage_collection():
    kept = [[number] for number in range(2_000_000)]

    def stall():
        for _ in range(2):
            gc.collect()  # garbage-collection
        return kept

    return stall


def sleep():
    return lambda: time.sleep(STALL_S)  # sleep


def other_thread():
    lock = threading.Lock()
    lock.acquire()

    def stall():
        soon(lock.release)
        lock.acquire()  # other-thread

    return stall


def other_process():
    reading, writing = os.pipe()

    def stall():
        soon(lambda: os.write(writing, b"x"))
        os.read(reading, 1)  # other-process

    return stall


def files():
    def stall():
        with open("locked", "w") as holder, open("locked") as waiter:
            fcntl.flock(holder, fcntl.LOCK_EX)
            soon(lambda: fcntl.flock(holder, fcntl.LOCK_UN))
            fcntl.flock(waiter, fcntl.LOCK_EX)  # files

    return stall


def allocator():
    library = ctypes.CDLL(sys.argv[1])
    return lambda: library.allocate_and_free_for(int(1000 * STALL_S))  # allocator


def other():
    return lambda: sum(range(8_000_000))  # other


def checkpoint():
    import torch

    state = [torch.ones(16) for _ in range(3000)]
    return lambda: torch.save(state, "state.pt")  # checkpoint


def data_loader():
    import torch

    def collate(batch):
        time.sleep(STALL_S * 4)

    loader = torch.utils.data.DataLoader(range(1000), num_workers=1, collate_fn=collate, multiprocessing_context="fork")
    batches = iter(loader)
    return lambda: next(batches)  # data-loader


def main():
    stall = globals()[sys.argv[2].replace("-", "_")]()
    library = ctypes.CDLL(sys.argv[1])  # After PyTorch, which may bring a newer libstdc++.
    for step in range(int(sys.argv[3]) if len(sys.argv) > 3 else 100_000):
        library.launch_busy_kernel(2)
        if step % 20 == 19:
            stall()
        library.launch_busy_kernel(2)
        library.wait_for_gpu()


main()
