"""Launches on the fake driver from many kinds of Python frame, and prints each launch's stack as Python itself sees it.

python python_frames.py LIBRARY frames|loop|waits|triton|started_again
"""

import asyncio
import ctypes
import json
import os
import sys
import threading
import time

library = ctypes.CDLL(sys.argv[1])
stacks = []


def launch():
    frame, callers = sys._getframe(1), []
    while frame:
        callers.append([frame.f_code.co_filename, frame.f_lineno])
        frame = frame.f_back
    stacks.append(callers)
    library.launch_kernel()


class Modèle:
    def 前向(self):
        launch()


def generator():
    for _ in range(2):
        yield launch()


async def coroutine():
    await asyncio.sleep(0)
    launch()


def handler():
    try:
        raise KeyError
    except KeyError:
        launch()
    finally:
        launch()


def frames():
    Modèle().前向()
    list(generator())
    [launch() for _ in range(2)]
    asyncio.run(coroutine())
    handler()
    sorted([1], key=lambda _: launch())
    print(
        launch() or "",
        end=launch(),
        file=sys.stderr,
    )
    # Far jumps in the table of lines, forwards and back.
    exec(compile("for _ in range(2):" + "\n" * 5000 + "    launch()\nlaunch()", "/generated.py", "exec"))
    # The interpreter rewrites code that has run often.
    for turn in range(3000):
        if turn % 1000 == 999:
            launch()
    thread = threading.Thread(target=handler)
    thread.start()
    thread.join()
    library.wait_for_gpu()
    print("stacks", json.dumps(stacks))


def load_batch():
    time.sleep(0.02)  # SLOW


def loop():
    for _ in range(7):
        library.launch_kernel()
    for _ in range(100_000):
        load_batch()
        for _ in range(3):
            library.launch_kernel()
        library.launch_kernel()
        library.wait_for_gpu()
    print("the loop ran to its end")


def waits():
    for _ in range(4):
        library.launch_busy_kernel(ctypes.c_uint64(5))
        library.wait_for_gpu()  # WAITS


# Triton's launch, as far as the collector reads it.
JIT = """
def run(*args, **kwargs):
    kwargs["debug"] = False
    bound_args = dict(zip(["x", "size", "stride", "BLOCK", "EVEN", "HUGE"], args))
    specialization = [("*fp32", "D"), ("i32", "D")] + [("constexpr", value) for value in args[2:]]
    library.launch_kernel()
    return lambda: bound_args  # This puts it in a cell, as some versions of Triton do.
"""
AUTOTUNER = """
def _bench():
    for _ in range(20):
        run(object(), 4096, 1, 64, True, 1 << 80, num_warps=2)
"""


def triton():
    exec(compile(JIT, "/site-packages/triton/runtime/jit.py", "exec"), globals())
    exec(compile(AUTOTUNER, "/site-packages/triton/runtime/autotuner.py", "exec"), globals())
    globals()["_bench"]()
    for block in (64, 128):
        globals()["run"](object(), 4096, 1, block, True, 1 << 80, num_warps=8, num_stages=3)
    library.wait_for_gpu()


def started_again():
    """Some of NVIDIA's libraries call the collector's entry point too."""
    library.launch_kernel()
    ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection()
    library.launch_kernel()
    library.wait_for_gpu()


globals()[sys.argv[2]]()
