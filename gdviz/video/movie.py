"""MP4 and WebM files with true colours."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from gdviz.video.canvas import Patch, Pixels

_BT709, _LIMITED_RANGE = 1, 1
KEYFRAME_SECONDS = 2


def _codec(kind: str, coarseness: int, fps: int, short_side: int) -> tuple[str, dict[str, str]]:
    keyframes = {"g": str(KEYFRAME_SECONDS * fps)}
    if kind == "webm":
        speed = {"deadline": "realtime", "cpu-used": "8", "row-mt": "1", "lag-in-frames": "0"}
        return "libvpx-vp9", {**keyframes, **speed, "crf": str(min(63, 20 + 2 * coarseness)), "b": "0"}
    # A constant quantiser and a fixed frame pattern switch off the look-ahead. Stitchable clips join into a film.
    quantiser = (26 if short_side >= 1080 else 22) + coarseness
    tuning = f"qp={quantiser}:scenecut=0:bframes=0:weightp=0:psy=0:deadzone-inter=17:me=umh:merange=24:stitchable=1"
    return "libx264", {**keyframes, "preset": "veryfast", "x264-params": tuning}


@lru_cache(maxsize=128)
def _converter(width: int, height: int) -> VideoReformatter:
    return VideoReformatter()  # One for each size, since changing size rebuilds it.


def _planes(frame: Any) -> list[Pixels]:
    return [np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width] for plane in frame.planes]


class Movies:
    """Keeps one YUV frame, converts only the patches that change, and feeds it to every encoder."""

    def __init__(self, streams: Sequence[Any], size: tuple[int, int], fps: int) -> None:
        self._streams, self._frame = streams, av.VideoFrame(*size, "yuv420p")
        self._frame.time_base, self._count = Fraction(1, fps), 0
        self._planes = _planes(self._frame)

    def add(self, pixels: Pixels, patches: Sequence[Patch]) -> None:
        for left, top, right, bottom in patches:
            converted = _converter(right - left, bottom - top).reformat(
                av.VideoFrame.from_numpy_buffer(pixels[top:bottom, left:right], "bgra"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range="MPEG",
                interpolation="AREA",
                threads=1,
            )
            for half, plane, patch in zip((0, 1, 1), self._planes, _planes(converted), strict=True):
                plane[top >> half : bottom >> half, left >> half : right >> half] = patch
        self._frame.pts, self._count = self._count, self._count + 1
        for stream in self._streams:
            stream.container.mux(stream.encode(self._frame))


@contextmanager
def movies(paths: Sequence[Path], size: tuple[int, int], fps: int, coarseness: int, threads: int) -> Iterator[Movies]:
    with ExitStack() as stack:
        streams: list[Any] = []
        for path in paths:
            kind = path.suffix[1:]
            container = stack.enter_context(
                av.open(path, "w", options={"movflags": "+faststart"} if kind == "mp4" else {})
            )
            codec, options = _codec(kind, coarseness, fps, min(size))
            streams.append(container.add_stream(codec, fps, options))
            context = streams[-1].codec_context
            context.width, context.height, context.pix_fmt = *size, "yuv420p"
            context.colorspace = context.color_primaries = context.color_trc = _BT709
            context.color_range, context.thread_type = _LIMITED_RANGE, "FRAME"
            context.thread_count = threads
        yield Movies(streams, size, fps)
        for stream in streams:
            stream.container.mux(stream.encode())
