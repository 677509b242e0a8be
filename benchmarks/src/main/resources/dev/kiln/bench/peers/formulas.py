"""Times NumPy's formulas. A line is `load FILE...`, `save FILE FORMULA` or `time REPEATS FORMULA`."""

import statistics
import sys
import time

import numpy as np

names = {"np": np, "rng": np.random.default_rng(18)}
if sys.argv[1] == "SciPy":
    from scipy import ndimage

    names["ndi"] = ndimage
wait = lambda: None
if sys.argv[1] == "CuPy":
    import cupy as np
    from cupyx.scipy import ndimage

    names.update(np=np, ndi=ndimage)
    wait = np.cuda.Device().synchronize
print("ready", flush=True)
for line in sys.stdin:
    command, *words = line.rstrip("\n").split("\t")
    millis = [0]
    if command == "load":
        names.update(zip("abc", map(np.load, words)))
    elif command == "save":
        np.save(words[0], eval(words[1], names))
    else:
        work = eval("lambda: " + words[1], names)
        millis = []
        for _ in range(int(words[0])):
            start = time.perf_counter()
            work()
            wait()
            millis.append(1e3 * (time.perf_counter() - start))
    print(statistics.median_high(millis), flush=True)
