"""Has other programs write picture files here. Beside each, NAME.npy holds its samples, in the shape
(pictures, height, width, channels), as they were given or as that program's own decoder reads them."""
import io
import itertools
import subprocess

import numpy as np
import tifffile
from PIL import Image, ImageSequence

random = np.random.default_rng(13)
H, W = 23, 37


def noise(dtype, *shape):
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 300, shape).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def expect(name, *pictures):
    np.save(name + ".npy", np.stack([np.atleast_3d(np.asarray(p)) for p in pictures]))


def run(command, data):
    return subprocess.run(command.split(), input=data, stdout=subprocess.PIPE, check=True).stdout


for layout, channels, dtype in [
        ("gray", 1, "u1"), ("ya8", 2, "u1"), ("rgb24", 3, "u1"), ("rgba", 4, "u1"), ("gray16be", 1, "u2"),
        ("ya16be", 2, "u2"), ("rgb48be", 3, "u2"), ("rgba64be", 4, "u2")]:
    samples = noise(dtype, H, W, channels)
    outputs = {f"{layout}-{f}.png": f"-pred {f}" for f in ("none", "sub", "up", "avg", "paeth", "mixed")}
    outputs[f"{layout}-interlaced.png"] = "-flags +ildct -pred mixed"
    if layout != "ya16be" and layout != "rgba64be":
        outputs[f"{layout}-lzw.tif"] = "-compression_algo lzw"
    if channels % 2:
        outputs[f"{layout}.p{'g' if channels == 1 else 'p'}m"] = ""
    if layout == "rgb24":
        outputs["rgb24.bmp"] = ""
    run(f"ffmpeg -v error -f rawvideo -s {W}x{H} -pix_fmt {layout} -i - "
        + " ".join(f"{options} {name}" for name, options in outputs.items()), samples.astype(">" + dtype).tobytes())
    for name in outputs:
        expect(name, samples)

colour = Image.fromarray(noise("u1", H, W, 3))
for bits in 1, 2, 4, 8:
    indexed = colour.quantize(1 << bits)
    indexed.save(f"palette{bits}.png", bits=bits)
    expect(f"palette{bits}.png", indexed.convert("RGB"))
for name in "palette.bmp", "palette.tif":
    indexed.save(name)
    expect(name, indexed.convert("RGB"))
for name, image, clear, mode in [
        ("palette-alpha.png", indexed, bytes(range(100)), "RGBA"),
        ("rgb-key.png", colour, colour.getpixel((3, 4)), "RGBA"),
        ("grey-key.png", colour.convert("L"), colour.convert("L").getpixel((3, 4)), "LA")]:
    image.save(name, transparency=clear)
    expect(name, Image.open(name).convert(mode))
colour.convert("1").save("bilevel.png")
expect("bilevel.png", colour.convert("1").convert("L"))
for name, compression in [("bilevel.tif", None), ("fax.tif", "group4")]:
    colour.convert("1").save(name, compression=compression)
    expect(name, colour.convert("1").convert("L"))

film = [noise("u1", H, W, 4) | np.uint8([0, 0, 0, 255])]
for step in range(5):
    film.append(film[-1].copy())
    film[-1][step:step + 9, 2 * step:20] = noise("u1", 4) | np.uint8([0, 0, 0, 255])
film = [Image.fromarray(frame) for frame in film]
for dispose, blend in itertools.product(range(3), range(2)):
    name = f"animated-{dispose}-{blend}.png"
    film[0].save(name, save_all=True, append_images=film[1:], disposal=[0] + [dispose] * 5, blend=blend)
    expect(name, *(frame.copy() for frame in ImageSequence.Iterator(Image.open(name))))
film[0].save("animated-poster.png", save_all=True, append_images=film[1:], default_image=True)
expect("animated-poster.png", *film[1:])

ppm = io.BytesIO()
colour.resize((W * 2, H * 2)).crop((1, 1, 70, 44)).save(ppm, "ppm")
jpegs = {}
for name, options in {
        "444": "-sample 1x1", "422": "-sample 2x1", "420": "-sample 2x2", "440": "-sample 1x2", "411": "-sample 4x1",
        "progressive": "-progressive", "restarts": "-restart 1B", "grey": "-grayscale",
        "rgb": "-rgb", "optimized": "-optimize", "arithmetic": "-arithmetic"}.items():
    jpegs[name] = run(f"cjpeg -quality 90 {options}", ppm.getvalue())


def decoded(jpeg, options=""):
    return Image.open(io.BytesIO(run(f"djpeg {options}", jpeg)))


def jpeg_file(name, data, *pictures):
    with open(name, "wb") as out:
        out.write(data)
    expect(name, *pictures)


for name, data in jpegs.items():
    jpeg_file(name + ".jpg", data, decoded(data, "-nosmooth" if name == "440" else ""))
plain, other = jpegs["422"], jpegs["444"]
scan = plain.index(b"\xff\xda")
preview = io.BytesIO()
colour.save(preview, "jpeg")
for name, data in {
        "no-tables": plain[:plain.index(b"\xff\xc4")] + plain[scan:],
        "no-end": plain[:-2],
        "padded": plain[:scan] + b"\0\0\0" + plain[scan:-2] + bytes(300) + plain[-2:] + bytes(50),
        "zero-scan-header": plain[:scan + 11] + bytes(3) + plain[scan + 14:],
        "exif-thumbnail": plain[:2] + b"\xff\xe1" + (len(preview.getvalue()) + 8).to_bytes(2, "big") + b"Exif\0\0"
                          + preview.getvalue() + plain[20:],
        "trailing-preview": plain + preview.getvalue()}.items():
    jpeg_file(name + ".jpg", data, decoded(plain))
jpeg_file("back-to-back.jpg", plain + bytes(3) + other + plain, decoded(plain), decoded(other), decoded(plain))
views = [frame.convert("RGB") for frame in film[:2]]
views[0].save("views.mpo", save_all=True, append_images=views[1:])
expect("views.mpo", *(frame.copy() for frame in ImageSequence.Iterator(Image.open("views.mpo"))))
views[0].save("gain-map.mpo", save_all=True, append_images=[views[1].convert("L").reduce(2)])
expect("gain-map.mpo", Image.open("gain-map.mpo"))

for dtype in "u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8":
    stack = noise(dtype, 5, H, W)
    forms = {"plain": {}, "big": dict(bigtiff=True, byteorder=">", rowsperstrip=4), "short": dict(truncate=True)}
    if dtype not in ("f2", "f8"):
        forms.update(zip=dict(compression="zlib", predictor=dtype[0] != "f"), tiled=dict(tile=(16, 16), byteorder=">"))
    if dtype in ("u1", "u2", "f4"):
        forms["imagej"] = dict(imagej=True, truncate=True)
    for form, options in forms.items():
        tifffile.imwrite(f"{dtype}-{form}.tif", stack, **options)
        expect(f"{dtype}-{form}.tif", *stack)
planes = noise("u2", 3, H, W)
tifffile.imwrite("planar.tif", planes, photometric="rgb", planarconfig="separate")
expect("planar.tif", planes.transpose(1, 2, 0))
bands = noise("u2", H, W, 6)
tifffile.imwrite("bands.tif", bands, photometric="minisblack", planarconfig="contig")
expect("bands.tif", bands)
with tifffile.TiffWriter("thumbnails.tif") as out:
    for plane in planes:
        out.write(plane[::4, ::4], subfiletype=1)
        out.write(plane, compression="zlib")
expect("thumbnails.tif", *planes)
blank = np.zeros((1500, 1500), "u1")
tifffile.imwrite("blank.tif", blank, compression="zlib", rowsperstrip=1500)
expect("blank.tif", blank)
