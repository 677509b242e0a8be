#!/usr/bin/python3
"""Runs some of darktable's image kernels through `kiln run` and PyOpenCL, and compares the bits.

Usage: check-darktable.py KERNELS [DEVICE]

KERNELS is usr/share/darktable/kernels from Debian's darktable 4.2 package:
    apt-get download darktable && dpkg -x darktable_*.deb DIR
DEVICE is part of a device's name. It needs python3-numpy and python3-pyopencl.
"""
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

import numpy as np
import pyopencl as cl

KILN = Path(__file__).resolve().parent.parent / "kiln"
WIDTH, HEIGHT = 96, 64
BAYER_RGGB = np.uint32(0x94949494)

Image = namedtuple("Image", "pixels")
Buffer = namedtuple("Buffer", "values")
Local = namedtuple("Local", "floats")
Output = namedtuple("Output", "channels")


def cases():
    """Each is a file, a kernel, its work-group size and its arguments. Vectors are arrays."""
    random = np.random.default_rng(1)
    rgb = Image(random.random((HEIGHT, WIDTH, 4), np.float32))
    lab = Image(rgb.pixels * np.float32([100, 200, 200, 1]) - np.float32([0, 100, 100, 0]))
    mosaic = Image(random.random((HEIGHT, WIDTH), np.float32))
    raw = Image(random.integers(0, 1 << 14, (HEIGHT, WIDTH), np.uint16))
    f, i = np.float32, np.int32
    size = [i(WIDTH), i(HEIGHT)]
    yield "basic.cl", "exposure", None, [rgb, Output(4), *size, f(0.02), f(1.7)]
    yield "basic.cl", "flip", None, [rgb, Output(4), *size, i(3)]
    yield "basic.cl", "rawprepare_1f", None, [
        raw, Output(1), *size, i(0), i(0), Buffer(f([512, 510, 511, 513])), Buffer(f([15000] * 4)), i(0), i(0)]
    yield "basic.cl", "whitebalance_1f", None, [
        mosaic, Output(1), *size, Buffer(f([2.1, 1, 1.6, 1])), BAYER_RGGB, i(0), i(0),
        Buffer(np.zeros((6, 6), np.uint8))]
    yield "demosaic_ppg.cl", "ppg_demosaic_green", (8, 8), [
        mosaic, Output(4), *size, BAYER_RGGB, Local((8 + 6) ** 2)]
    yield "extended.cl", "velvia", None, [rgb, Output(4), *size, f(0.6), f(0.8)]
    yield "extended.cl", "colorcontrast", None, [
        lab, Output(4), *size, f([1, 1.3, 0.8, 1]), f([0, 2, -3, 0]), i(0)]
    yield "extended.cl", "splittoning", None, [rgb, Output(4), *size, *f([0.2, 0.5, 0.1, 0.5, 0.6, 0.4])]
    yield "sharpen.cl", "sharpen_hblur", (32, 1), [
        lab, Output(4), Buffer(f([0.1, 0.2, 0.4, 0.2, 0.1])), i(2), *size, i(32), Local(32 + 4)]


def blank(output):
    return np.zeros((HEIGHT, WIDTH, 4) if output.channels == 4 else (HEIGHT, WIDTH), np.float32)


def with_pyopencl(queue, file, kernel, local, arguments):
    context = queue.context
    values = []
    for argument in arguments:
        if isinstance(argument, Image):
            values.append(cl.image_from_array(context, argument.pixels, 4 if argument.pixels.ndim == 3 else 1))
        elif isinstance(argument, Output):
            result = blank(argument)
            image = cl.image_from_array(context, result, argument.channels, "w")
            values.append(image)
        elif isinstance(argument, Buffer):
            values.append(cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=argument.values))
        else:
            values.append(cl.LocalMemory(4 * argument.floats) if isinstance(argument, Local) else argument)
    program = cl.Program(context, file.read_text()).build(["-w", "-I", str(file.parent)])
    cl.Kernel(program, kernel)(queue, (WIDTH, HEIGHT), local, *values)
    cl.enqueue_copy(queue, result, image, origin=(0, 0), region=(WIDTH, HEIGHT))
    return result


def with_kiln(device, file, kernel, local, arguments, folder):
    command = [KILN, "run", file, kernel, "--device", device.name.strip(), "--option=-w"]
    command += ["--global", f"{WIDTH},{HEIGHT}"] + (["--local", "%d,%d" % local] if local else [])
    for position, argument in enumerate(arguments):
        if isinstance(argument, (Image, Buffer)):
            np.save(folder / f"{position}.npy", argument[0])
            value = f"@{folder}/{position}.npy"
        elif isinstance(argument, Output):
            value = f"zeros:{WIDTH}x{HEIGHT}"
            command += ["--save", f"{position}={folder}/out.npy"]
            command += ["--image", f"{position}=r/float"] if argument.channels == 1 else []
        elif isinstance(argument, Local):
            value = f"local:{argument.floats}"
        else:
            value = ",".join(map(str, np.atleast_1d(argument)))
        command.append(f"{position}={value}")
    subprocess.run(command, check=True)
    return np.load(folder / "out.npy")


def main(kernels, wanted=""):
    devices = [d for p in cl.get_platforms() for d in p.get_devices() if wanted.lower() in d.name.lower()]
    if not devices:
        sys.exit(f"no device's name has '{wanted}'")
    queue = cl.CommandQueue(cl.Context(devices[:1]))
    print(devices[0].name)
    failed = False
    for name, kernel, local, arguments in cases():
        file = Path(kernels).resolve() / name
        expected = with_pyopencl(queue, file, kernel, local, arguments)
        with tempfile.TemporaryDirectory() as folder:
            actual = with_kiln(devices[0], file, kernel, local, arguments, Path(folder))
        same = expected.any() and actual.shape == expected.shape and actual.tobytes() == expected.tobytes()
        print(f"{name} {kernel}: {'identical' if same else 'DIFFERENT'}", flush=True)
        failed |= not same
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
