"""Grey photographs in [0, 1]: the bundled ones, van Hateren's, or any folder of images."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageOps

from paretoscope.engine.errors import UserError

BUNDLED = ("camera", "grass", "rocket", "gravel", "chelsea", "coffee", "astronaut")
BUNDLED_FOLDER = Path(__file__).with_name("photographs")
HATEREN_SHAPE = (1024, 1536)
HATEREN = (".iml", ".imc")
TIFF = (".tif", ".tiff")
PICTURES = (".png", ".jpg", ".jpeg")
MOST_PIXELS = 80_000_000
LUMINANCE = np.array([0.2125, 0.7154, 0.0721], np.float32)

_UNREADABLE = (
    OSError,
    ValueError,
    SyntaxError,
    IndexError,
    Image.DecompressionBombError,
    tifffile.TiffFileError,
)


def photographs(folder: str, count: int, least_side: int) -> list[np.ndarray]:
    """The first `count` images by name. If there are fewer, they repeat."""
    if folder:
        files = _files(Path(folder).expanduser())
        images = [_scaled(_read(file), file.name, least_side) for file in files[:count]]
    else:
        images = [_scaled(_read_bundled(name), name, least_side) for name in BUNDLED[:count]]
    return [images[index % len(images)] for index in range(count)]


def _read_bundled(name: str) -> np.ndarray:
    """Grey ones stay grey: a detour through RGB would round their values differently."""
    with Image.open(BUNDLED_FOLDER / f"{name}.png") as image:
        return np.asarray(image)


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise UserError(f"The image folder {folder} does not exist.")
    kinds = HATEREN + TIFF + PICTURES
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in kinds and file.name[0] != ".")
    if not files:
        raise UserError(f"The folder {folder} holds no images ({', '.join(kinds)}).")
    return files


def _read(file: Path) -> np.ndarray:
    if file.suffix.lower() in HATEREN:
        return _read_hateren(file)
    try:
        return _read_tiff(file) if file.suffix.lower() in TIFF else _read_picture(file)
    except _UNREADABLE as error:
        raise UserError(f"{file.name} cannot be read as an image: {error}") from None


def _read_hateren(file: Path) -> np.ndarray:
    size = file.stat().st_size
    expected = 2 * np.prod(HATEREN_SHAPE)
    if size != expected:
        raise UserError(f"{file.name} has {size:,} bytes, but a whole van Hateren image has {expected:,}.")
    light = np.fromfile(file, ">u2").reshape(HATEREN_SHAPE)
    return np.log1p(light)  # linear light would crowd the lowest bin


def _read_picture(file: Path) -> np.ndarray:
    with Image.open(file) as image:
        _require_size(image.width * image.height)
        upright = ImageOps.exif_transpose(image)
        is_deep_grey = image.mode.startswith(("I", "F"))
        return np.asarray(upright if is_deep_grey else upright.convert("RGB"))


def _read_tiff(file: Path) -> np.ndarray:
    """Pillow would cut 16-bit colour to 8 bits, and tifffile alone lacks the codecs of ordinary TIFFs."""
    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        if page.bitspersample <= 8 or page.compression not in tifffile.TIFF.DECOMPRESSORS:
            return _read_picture(file)
        _require_size(page.imagewidth * page.imagelength)
        pixels = page.asarray()
        if "S" in page.axes:  # the samples of a pixel: its colours, or grey and opacity
            pixels = np.moveaxis(pixels, page.axes.index("S"), -1)
    if pixels.ndim == 2:
        return pixels
    return pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]


def _require_size(pixels: int) -> None:
    if pixels > MOST_PIXELS:
        raise ValueError(f"it has more than {MOST_PIXELS:,} pixels")


def _scaled(pixels: np.ndarray, name: str, least_side: int) -> np.ndarray:
    grey = (pixels @ LUMINANCE if pixels.ndim == 3 else pixels).astype(np.float32)
    if min(grey.shape) < least_side:
        height, width = grey.shape
        raise UserError(f"{name} is {width} × {height} pixels, too small for scenes of {least_side}.")
    if not 0 < np.ptp(grey) < np.inf:
        raise UserError(f"{name} is flat, or has pixels that are not numbers, so it gives no signal.")
    return (grey - grey.min()) / np.ptp(grey)
