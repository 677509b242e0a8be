"""The job of the run group, as a PyOpenCL user would write it: DEVICE SOURCE X.npy OUT.npy"""
import sys

import numpy as np
import pyopencl as cl

name, source, x_file, out_file = sys.argv[1:]
device = next(d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
x = np.load(x_file)
y = np.zeros_like(x)
x_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
y_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=y)
with open(source) as text:
    program = cl.Program(context, text.read()).build()
program.saxpy(queue, x.shape, None, np.float32(2.5), x_buffer, y_buffer)
cl.enqueue_copy(queue, y, y_buffer)
np.save(out_file, y)
