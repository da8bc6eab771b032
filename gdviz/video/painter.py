"""Paints marks with Cairo, as Manim's camera would but without its overheads."""

from __future__ import annotations

import math
from functools import lru_cache

import cairo
import numpy as np

from gdviz.draw.marks import Dots, Mark, Picture, Shape, Text
from gdviz.draw.typeset import Glyph

PHASES = 8  # Positions within a pixel at which a glyph is kept ready.


def paint(context: cairo.Context[cairo.ImageSurface], mark: Mark, zoom: float) -> None:
    """`context` works in pixels, of which there are `zoom` to a mark's unit."""
    if isinstance(mark, Picture):
        _picture(context, mark, zoom)
    elif mark.opacity > 0:
        context.set_source_rgba(*mark.colour, mark.opacity)
        if isinstance(mark, Text):
            _text(context, mark, zoom)
        elif isinstance(mark, Dots):
            for x, y in (mark.points * zoom).tolist():
                context.new_sub_path()
                context.arc(x, y, mark.radius * zoom, 0, math.tau)
            context.fill()
        else:
            _shape(context, mark, zoom)


def _shape(context: cairo.Context[cairo.ImageSurface], shape: Shape, zoom: float) -> None:
    if not len(shape.points):
        return
    points, move_to, line_to = shape.points * zoom, context.move_to, context.line_to
    gaps = np.abs(points[1:, 0] - points[:-1, 1])
    breaks = np.flatnonzero(gaps[:, 0] + gaps[:, 1] > 1e-3) + 1
    firsts, (xs, ys) = [0, *breaks.tolist()], points[:, 1].T.tolist()
    for first, last, (x, y) in zip(firsts, [*firsts[1:], len(xs)], points[firsts, 0].tolist(), strict=True):
        move_to(x, y)
        if last - first == 1:
            line_to(xs[first], ys[first])
        else:
            any(map(line_to, xs[first:last], ys[first:last]))  # Keeps the loop out of Python.
    if not shape.width:
        context.fill()
        return
    context.set_line_width(shape.width * zoom)
    context.set_line_join(cairo.LINE_JOIN_ROUND if shape.round else cairo.LINE_JOIN_BEVEL)
    context.set_line_cap(cairo.LINE_CAP_ROUND if shape.round else cairo.LINE_CAP_BUTT)
    context.stroke()


def _text(context: cairo.Context[cairo.ImageSurface], text: Text, zoom: float) -> None:
    size = text.size * zoom
    for glyph, along, down in text.lettering.glyphs:
        right, down = (down, -along) if text.turned else (along, down)
        x, x_phase = divmod(round((text.x * zoom + right * size) * PHASES), PHASES)
        y, y_phase = divmod(round((text.y * zoom + down * size) * PHASES), PHASES)
        mask, left, top = _mask(glyph, size, text.turned, x_phase, y_phase)
        context.mask_surface(mask, x + left, y + top)


@lru_cache(maxsize=4096)
def _mask(glyph: Glyph, size: float, turned: bool, x_phase: int, y_phase: int) -> tuple[cairo.ImageSurface, int, int]:
    curves = (glyph.curves[..., ::-1] * [1, -1] if turned else glyph.curves) * size + np.array(
        [x_phase, y_phase]
    ) / PHASES
    corner = np.floor(curves.min(axis=(0, 1)))
    curves -= corner
    width, height = np.ceil(curves.max(axis=(0, 1))).astype(int).tolist()
    mask = cairo.ImageSurface(cairo.FORMAT_A8, width, height)
    context, end = cairo.Context(mask), None
    for curve in curves.reshape(-1, 8).tolist():
        if curve[:2] != end:
            context.move_to(*curve[:2])
        context.curve_to(*curve[2:])
        end = curve[6:]
    context.fill()
    return mask, int(corner[0]), int(corner[1])


def _picture(context: cairo.Context[cairo.ImageSurface], picture: Picture, zoom: float) -> None:
    height, width = picture.pixels.shape[:2]
    context.save()
    context.rectangle(*(round(length * zoom) for length in (*picture.box[:2], picture.box.width, picture.box.height)))
    context.translate(picture.box.left * zoom, picture.box.top * zoom)
    context.scale(picture.box.width * zoom / width, picture.box.height * zoom / height)
    context.set_source_surface(
        cairo.ImageSurface.create_for_data(picture.pixels.data, cairo.FORMAT_ARGB32, width, height)
    )
    context.get_source().set_filter(cairo.FILTER_BILINEAR)
    context.get_source().set_extend(cairo.EXTEND_PAD)
    context.set_operator(cairo.OPERATOR_SOURCE)
    context.fill()
    context.restore()
