"""PyOpenCL, PyTorch or CuPy as a peer. ProcessPeer.java describes the conversation.

Each library gives a function that waits for its device, and a function from a length to cases.
A case is what to do untimed, what to time, and how to get OpsCase.java's sample from the result.
"""

import statistics
import sys
import time

STEP = """kernel void step_float(global const float* in, global float* out, int length) {
  int i = get_global_id(0);
  if (i < length) out[i] = in[i] * 3 + 1;
}"""


def data(xp, n):
    h = xp.arange(n, dtype=xp.uint32) * xp.uint32(0x9E3779B1)
    h = (h ^ h >> 15) * xp.uint32(0x85EBCA6B)
    h ^= h >> 13
    uniform = (h >> 24).astype(xp.uint8)
    skewed = uniform * (h % 16 == 0)
    a, b = ((x.astype(xp.float32) / xp.float32(65536)) for x in (h & 0xFFFF, h >> 16))
    return h.view(xp.int32), a, b, uniform, skewed


def nothing():
    pass


def pyopencl(device_name):
    import numpy as np
    import pyopencl as cl
    from pyopencl import algorithm, array, reduction, scan

    device = next(d for p in cl.get_platforms() for d in p.get_devices() if device_name in d.name)
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    distance = reduction.ReductionKernel(
        context, np.float32, "0", "a + b", "(x[i] - y[i]) * (x[i] - y[i])", "float* x, float* y"
    )
    prefix = scan.InclusiveScanKernel(context, np.int32, "a + b", "0")
    radix = algorithm.RadixSort(context, "int* keys", "keys[i] ^ 0x80000000u", ["keys"])
    step = cl.Program(context, STEP).build().step_float

    def cases(n):
        keys, a, b = (array.to_device(queue, x, allocator=pool) for x in data(np, n)[:3])
        out = array.empty_like(keys)
        middle = lambda result: result.get()[n // 2]
        source = (np.arange(n) % 40).astype(np.float32)
        target = np.empty_like(source)
        step.set_args(a.data, b.data, np.int32(n))

        def job():
            cl.enqueue_copy(queue, a.data, source, is_blocking=False)
            cl.enqueue_nd_range_kernel(queue, step, (-(-n // 256) * 256,), None)
            cl.enqueue_copy(queue, target, b.data)

        return {
            "JOB": (nothing, job, lambda _: target[-1]),
            "SUM": (nothing, lambda: array.sum(a).get(), float),
            "DISTANCE": (nothing, lambda: distance(a, b).get(), float),
            "SCAN": (nothing, lambda: prefix(keys, out), lambda _: middle(out)),
            "FILTER": (nothing, lambda: algorithm.copy_if(keys, "ary[i] > 0")[1].get(), float),
            "SORT": (nothing, lambda: radix(keys, key_bits=32, allocator=pool)[0][0], middle),
        }

    return queue.finish, cases


def pytorch(_):
    import cupy
    import torch

    def cases(n):
        keys, a, b, uniform, skewed = (torch.from_dlpack(x) for x in data(cupy, n))
        out = torch.empty_like(keys)
        middle = lambda result: result[n // 2]
        first = lambda result: result[0]
        return {
            "SUM": (nothing, lambda: a.sum().item(), float),
            "DISTANCE": (nothing, lambda: ((a - b) ** 2).sum().item(), float),
            "SCAN": (nothing, lambda: torch.cumsum(keys, 0, dtype=torch.int32, out=out), middle),
            "FILTER": (nothing, lambda: keys[keys > 0], len),
            "HISTOGRAM": (nothing, lambda: torch.bincount(uniform, minlength=256).cpu(), first),
            "SKEWED_HISTOGRAM": (nothing, lambda: torch.bincount(skewed, minlength=256).cpu(), first),
            "SORT": (nothing, lambda: torch.sort(keys).values, middle),
        }

    return torch.cuda.synchronize, cases


def cupy(_):
    import cupy as cp

    def cases(n):
        keys, a = data(cp, n)[:2]
        out = cp.empty_like(keys)
        middle = lambda _: out[n // 2]
        return {
            "SUM": (nothing, lambda: a.sum().item(), float),
            "SCAN": (nothing, lambda: cp.cumsum(keys, dtype=cp.int32, out=out), middle),
            "SORT": (lambda: cp.copyto(out, keys), out.sort, middle),
        }

    return cp.cuda.Device().synchronize, cases


def main():
    libraries = {"PyOpenCL": pyopencl, "PyTorch": pytorch, "CuPy": cupy}
    wait, cases_for = libraries[sys.argv[1]](sys.argv[2])
    print("ready", flush=True)
    length, cases = None, {}
    for line in sys.stdin:
        name, n, repeats = line.split()
        if n != length:
            length, cases = n, cases_for(int(n))
        if name not in cases:
            print("none", flush=True)
            continue
        prepare, work, sample = cases[name]
        millis = []
        for _ in range(int(repeats)):
            prepare()
            wait()
            start = time.perf_counter()
            result = work()
            wait()
            millis.append(1e3 * (time.perf_counter() - start))
        print(statistics.median_high(millis), float(sample(result)), flush=True)


main()
