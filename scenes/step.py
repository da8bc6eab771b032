"""One update worked through in slow motion, then two quicker ones."""

from gdviz.descent.lessons import first_steps
from gdviz.draw.storyboard import Storyboard
from gdviz.draw.worked import Formulas, WorkedContour, WorkedFit
from gdviz.story.captions import subject, subtitle
from gdviz.story.story import Story
from gdviz.story.worked import STEPS, Script

NEEDS = "line"


class Step(Storyboard):
    def construct(self) -> None:
        self.study = first_steps(self.study, STEPS)
        script = Script(self.study.runs[0], self.settings.duration or 36)
        story = Story(self.study.runs, script.timeline(), self.study.seed)
        facts = subtitle(story) + (f" to {story.model.standardising}" if story.model.standardised else "")
        body = self.frame(story, f"One step of descent{subject(story)}", facts, script.beats())
        if body.width > 1.5 * body.height:
            plots, formulas = body.columns(8, 9, gap=60)
        else:
            plots, formulas = body.rows(max(260, body.height - 640), 440 if body.width > body.height else 640)
        fit, contour = plots.rows(1, 1, gap=8) if plots.width < 1.8 * plots.height else plots.columns(1, 1)
        self.tell(
            WorkedFit(story, fit, self.theme, script),
            WorkedContour(story, contour, self.theme, script),
            Formulas(story, formulas, self.theme, script),
        )
