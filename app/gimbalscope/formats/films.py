"""Looping GIF and WebP films. A frame is asked for when it is needed, and none is kept."""

import io
import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.formats.saving import write_atomically

Pixels = NDArray[np.uint8]  # rows of red, green and blue; every frame has the same size
Draw = Callable[[int], Pixels]

_UNCHANGED = 255  # the GIF's transparent colour, for pixels that stay as they are
_SAMPLED_FRAMES, _EXACT_COLOURS = 12, 24


def require_film_path(path: Path) -> None:
    """What can be known before the first frame is drawn."""
    if path.suffix.lower() not in (".gif", ".webp"):
        raise Refused("file", f"Cannot write {path}: a film's name must end in .gif or .webp.")
    if path.is_dir():
        raise Refused("file", f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise Refused("file", f"Cannot write {path}: there is no folder {path.parent}.")


def write_film(path: Path, draw: Draw, delays_ms: Sequence[int], progress: Progress = unwatched) -> int:
    """Returns the size in bytes. A failure or `Cancelled` leaves any earlier file as it was."""
    require_film_path(path)
    count = len(delays_ms)
    sampled = np.unique(np.linspace(0, count - 1, _SAMPLED_FRAMES).round().astype(int)).tolist()
    drawn = itertools.count()

    def counted(index: int) -> Pixels:
        progress(next(drawn) / (len(sampled) + count))
        return draw(index)

    palette = _Palette(map(counted, sampled))
    frames = (palette.indices(counted(index)) for index in range(count))
    encode = _gif if path.suffix.lower() == ".gif" else _webp
    data = encode(frames, palette, delays_ms)
    progress(1)
    write_atomically(path, data)
    return len(data)


def _packed(pixels: Pixels) -> NDArray[np.int32]:
    """Each colour as one number, 0xRRGGBB."""
    wide = pixels.astype(np.int32)
    return wide[..., 0] << 16 | wide[..., 1] << 8 | wide[..., 2]


def _unpacked(colours: NDArray[np.int32]) -> Pixels:
    return np.array(colours[:, None] >> np.array([16, 8, 0]) & 255, np.uint8)


class _Palette:
    """One for the whole film and without dithering, so that nothing flickers.

    Pillow's own matching rounds each channel to six bits, which would shift flat colours.
    """

    def __init__(self, samples: Iterator[Pixels]) -> None:
        found = [np.unique(_packed(sample), return_counts=True) for sample in samples]
        colours, places = np.unique(np.concatenate([each for each, _ in found]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([each for _, each in found]))
        # Each colour is weighted by the square root of its count, or the background would take most shades.
        weighted = np.repeat(_unpacked(colours), np.sqrt(counts).astype(int), axis=0)
        shades = Image.fromarray(weighted[None]).quantize(_UNCHANGED - _EXACT_COLOURS, kmeans=2).getpalette()
        commonest = _unpacked(colours[np.argsort(-counts, kind="stable")[:_EXACT_COLOURS]])
        self.colours: Pixels = np.vstack([commonest, np.array(shades, np.uint8).reshape(-1, 3)])[:_UNCHANGED]
        self._nearest = np.full(1 << 24, _UNCHANGED, np.uint8)  # filled in as colours are met

    def indices(self, pixels: Pixels) -> Pixels:
        packed, known = _packed(pixels), self.colours.astype(np.float32)
        unmet = np.unique(packed[self._nearest[packed] == _UNCHANGED])
        for some in np.array_split(unmet, len(unmet) // 10_000 + 1):
            distances = (known**2).sum(axis=1) - _unpacked(some) @ (
                2 * known.T
            )  # less a constant in each row
            self._nearest[some] = distances.argmin(axis=1)
        return self._nearest[packed]

    def image(self, indices: Pixels) -> Image.Image:
        image = Image.fromarray(indices)
        image.putpalette(self.colours.tobytes().ljust(3 * 256, b"\0"))
        return image


def _gif(frames: Iterator[Pixels], palette: _Palette, delays_ms: Sequence[int]) -> bytes:
    """Frame by frame, since Pillow's `save` would hold them all."""
    shown = next(frames)
    parts = GifImagePlugin.getheader(palette.image(shown), info={"loop": 0})[0]
    parts += GifImagePlugin.getdata(palette.image(shown), duration=delays_ms[0], disposal=1)
    for frame, delay in zip(frames, delays_ms[1:], strict=True):
        changed, shown = frame != shown, frame
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        patch = palette.image(np.where(changed, frame, np.uint8(_UNCHANGED))).crop(box)
        parts += GifImagePlugin.getdata(patch, box[:2], duration=delay, disposal=1, transparency=_UNCHANGED)
    return b"".join([*parts, b";"])


class _LaterFrames(Image.Image):
    """An animated image that takes its next frame only when Pillow seeks it."""

    def __init__(self, first: Image.Image, images: Iterator[Image.Image], count: int) -> None:
        super().__init__()
        self._mode, self._size, self._images, self.n_frames = first.mode, first.size, images, count

    def seek(self, frame: int) -> None:
        self.im = next(self._images).im


def _webp(frames: Iterator[Pixels], palette: _Palette, delays_ms: Sequence[int]) -> bytes:
    """Lossless: lossy frames are no smaller here, and leave ghosts of moving lines."""
    images = (palette.image(frame).convert("RGB") for frame in frames)
    first, file = next(images), io.BytesIO()
    later = _LaterFrames(first, images, len(delays_ms) - 1)
    options = {"lossless": True, "quality": 40, "method": 2, "kmax": 0}  # effort, and no key frames
    first.save(
        file, "WEBP", save_all=True, append_images=[later], duration=list(delays_ms), loop=0, **options
    )
    return file.getvalue()
