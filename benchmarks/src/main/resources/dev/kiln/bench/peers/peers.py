"""PyOpenCL or PyTorch as a peer. ProcessPeer.java describes the conversation.

Each library gives a function that waits for its device, and a function from a length to cases.
A case is what to do untimed, what to time, and how to get the sample from the result,
which OpsCase.java and the Gpu*Cases.java describe.
"""

import math
import statistics
import sys
import time

GROUPS = 100_000
STEP = """kernel void step_float(global const float* in, global float* out, int length) {
  int i = get_global_id(0);
  if (i < length) out[i] = in[i] * 3 + 1;
}"""


def scrambled(indices):
    h = indices * 0x9E3779B1 & 0xFFFFFFFF
    h = (h ^ h >> 15) * 0x85EBCA6B & 0xFFFFFFFF
    return h ^ h >> 13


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
        h = scrambled(np.arange(n, dtype=np.uint32))
        data = [h.view(np.int32)] + [x.astype(np.float32) / 65536 for x in (h & 0xFFFF, h >> 16)]
        keys, a, b = (array.to_device(queue, x, allocator=pool) for x in data)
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
    import torch

    def cases(n):
        h = scrambled(torch.arange(n, device="cuda"))
        values, keys = (h >> 8).float() / 2**24, (h % GROUPS).int()
        last = lambda result: result.flatten()[-1]
        side = math.isqrt(n)
        square = values[: side * side].view(side, side)
        centred = values - 0.5
        first = lambda *shape: centred[: math.prod(shape)].view(shape)

        def product(a, b):
            return nothing, lambda: a @ b, last

        def transform(work, *shape):
            signal = torch.view_as_complex(first(*shape, 2))
            return nothing, lambda: work(signal), lambda result: last(result).imag

        return {
            "PRODUCT_float": product(*first(2, 4096, 4096)),
            "PRODUCT_double": product(*first(2, 4096, 4096).double()),
            "PRODUCT_half": product(*first(2, 4096, 4096).half()),
            "MATRIX_TIMES_VECTOR": product(first(8192, 8192), first(8192)),
            "FFT_4096": transform(torch.fft.fft, 16384, 4096),
            "FFT_1000": transform(torch.fft.fft, 65536, 1000),
            "FFT_2D": transform(torch.fft.fftn, 4096, 4096),
            "FFT_3D": transform(torch.fft.fftn, 256, 256, 256),
            "SUM_OF_COLUMNS": (nothing, lambda: square.sum(0), last),
            "SUM_OF_ROWS": (nothing, lambda: square.sum(1), last),
            "TRANSPOSE": (nothing, lambda: square.T.contiguous(), last),
            "SOFTMAX": (nothing, lambda: square.softmax(1), last),
            "LEAST": (nothing, lambda: values.view(-1, 32).argmin(1), last),
            "SUM_BY_KEY": (nothing, lambda: values.new_zeros(GROUPS).index_add_(0, keys, values), last),
            "GREATEST": (nothing, lambda: values.topk(100).values, last),
            "UNIFORM": (nothing, lambda: torch.rand(n, device="cuda"), last),
            "NORMAL": (nothing, lambda: torch.randn(n, device="cuda"), last),
        }

    return torch.cuda.synchronize, cases


def main():
    libraries = {"PyOpenCL": pyopencl, "PyTorch": pytorch}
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
