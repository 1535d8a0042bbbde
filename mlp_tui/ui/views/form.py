"""The keys of any view that has a form."""

from typing import ClassVar

from textual.binding import BindingType

from mlp_tui.ui.dialogs.simple import Prompt
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.views.base import Shown, View
from mlp_tui.ui.widgets.form import Form


class FormView(View[Shown]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "choose", "choose", "Choose a dial"),
        *pair("left", "right", "turn", "change", "Turn the chosen dial"),
        key("v", "type_value", "type", "Type an exact value for the chosen dial"),
        key("backspace,delete", "reset", "reset", "Put the chosen option back to the recipe's value"),
    ]
    form: Form

    def action_choose(self, step: int) -> None:
        self.form.move(step)
        self.state.changed()

    def action_turn(self, step: int) -> None:
        self.form.turn(step)

    def may_type_value(self) -> bool:
        return (dial := self.form.dial) is not None and dial.enter is not None

    def action_type_value(self) -> None:
        def typed(text: str | None) -> None:
            if text is not None and (dial := self.form.dial) and (enter := dial.enter):
                self.form.attempt(lambda: enter(text))

        if dial := self.form.dial:
            self.app.push_screen(Prompt(dial.label.strip(), dial.typed, dial.about), typed)

    def may_reset(self) -> bool:
        return (dial := self.form.dial) is not None and dial.reset is not None

    def action_reset(self) -> None:
        if (dial := self.form.dial) and dial.reset:
            self.form.attempt(dial.reset)
