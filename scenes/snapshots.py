"""The fitted line at a handful of labelled steps, building up a still figure."""

from gdviz.draw.snapshots import SnapshotsPanel
from gdviz.draw.storyboard import Storyboard

NEEDS = "data"


class Snapshots(Storyboard):
    shows_ground = False

    def construct(self) -> None:
        story = self.pace()
        self.tell(SnapshotsPanel(story, self.frame(story), self.theme))
