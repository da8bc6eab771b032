"""The path of the descent on a contour map of the loss."""

from gdviz.draw.contour import ContourPanel
from gdviz.draw.storyboard import Storyboard


class Contour(Storyboard):
    def construct(self) -> None:
        story = self.pace()
        self.tell(ContourPanel(story, self.frame(story), self.theme))
