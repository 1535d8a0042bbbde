"""What the views of Gates share: the heading, and putting down a point with a click."""

from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.ui.state.playground import OWN_POINTS, Playground
from mlp_tui.ui.views.base import OpenView, View
from mlp_tui.ui.views.gates.heading import Heading
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.map import MapClicked


class GatesView(View[Playground]):
    def __init__(self, playground: Playground, *panels: Widget) -> None:
        self.heading = Heading(playground)
        super().__init__(playground, self.heading, *panels)

    def place_body(self, area: Region) -> Places:
        raise NotImplementedError

    def place(self, area: Region) -> Places:
        heading, body = rows(area, self.heading.rows_in(area.height), 1.0)
        return {self.heading: heading, **self.place_body(body)}

    def on_map_clicked(self, event: MapClicked) -> None:
        if self.state.problem == OWN_POINTS:
            x, y = event.point.tolist()
            self.state.put_point(x, y, int(event.other_button))
            self.post_message(OpenView("my points"))
        else:
            self.state.say("Press e to put down points of your own.")
