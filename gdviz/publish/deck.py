"""A slide deck: one clip to a slide, playing as the slide opens."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Inches

from gdviz.video.jobs import Clip

_TITLE_ONLY = 5
# python-pptx makes a video wait for a click. This sequence plays it when the slide begins.
_PLAY_AT_ONCE = """
<p:seq {namespace} concurrent="1" nextAc="seek">
  <p:cTn id="10" dur="indefinite" nodeType="mainSeq"><p:childTnLst>
    <p:par><p:cTn id="11" fill="hold">
      <p:stCondLst><p:cond delay="indefinite"/><p:cond evt="onBegin" delay="0"><p:tn val="10"/></p:cond></p:stCondLst>
      <p:childTnLst><p:par><p:cTn id="12" fill="hold">
        <p:stCondLst><p:cond delay="0"/></p:stCondLst>
        <p:childTnLst><p:par><p:cTn id="13" presetID="1" presetClass="mediacall" presetSubtype="0" fill="hold"
            nodeType="afterEffect">
          <p:stCondLst><p:cond delay="0"/></p:stCondLst>
          <p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>
            <p:cTn id="14" dur="{milliseconds}" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
          </p:cBhvr></p:cmd></p:childTnLst>
        </p:cTn></p:par></p:childTnLst>
      </p:cTn></p:par></p:childTnLst>
    </p:cTn></p:par>
  </p:childTnLst></p:cTn>
  <p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
  <p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq>"""


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text)  # XML cannot hold these.


def write_deck(target: Path, title: str, slides: Sequence[tuple[Clip, tuple[float, ...], str]], folder: Path) -> None:
    """Each slide is a clip whose MP4 and PNG are in `folder`, its background colour, and the speaker's own notes."""
    deck: Any = Presentation()
    first = slides[0][0].size
    deck.slide_height = Inches(7.5)
    deck.slide_width = Emu(round(Inches(7.5) * first[0] / first[1]))
    properties = deck.core_properties
    properties.title = _printable(title)[:255]
    properties.author = properties.last_modified_by = properties.comments = ""
    for clip, background, remarks in slides:
        slide, colour = (
            deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY]),
            RGBColor(*(round(255 * part) for part in background)),
        )
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = colour
        # The clip shows its own heading; this one lies behind it, for the outline and for screen readers.
        heading = slide.shapes.title.text_frame.paragraphs[0].add_run()
        heading.text, heading.font.color.rgb = _printable(clip.title), colour
        zoom = min(deck.slide_width / clip.size[0], deck.slide_height / clip.size[1])
        width, height = (round(side * zoom) for side in clip.size)
        place = (deck.slide_width - width) // 2, (deck.slide_height - height) // 2, width, height
        movie = slide.shapes.add_movie(
            str(clip.file(folder, "mp4")), *place, str(clip.file(folder, "png")), "video/mp4"
        )
        movie.element.nvPicPr.cNvPr.set("descr", _printable(clip.description))
        sequence = _PLAY_AT_ONCE.format(
            namespace=nsdecls("p"), milliseconds=round(1000 * clip.duration), shape=movie.shape_id
        )
        slide.element.xpath("p:timing/p:tnLst/p:par/p:cTn/p:childTnLst")[0].insert(0, parse_xml(sequence))
        slide.notes_slide.notes_text_frame.text = _printable(
            "\n".join(filter(None, [remarks, clip.subtitle, *clip.captions]))
        )
    deck.save(str(target))
