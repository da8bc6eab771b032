"""The fitted line converging over the scatter of the data."""

from gdviz.draw.fit import FitPanel
from gdviz.draw.storyboard import Storyboard

NEEDS = "data"


class Fit(Storyboard):
    shows_ground = False

    def construct(self) -> None:
        story = self.pace()
        self.tell(FitPanel(story, self.frame(story), self.theme))
