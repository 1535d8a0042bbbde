"""Declaring a key, once. The footer shows its `label`; `?` and the palette show its sentence, `about`."""

from collections.abc import Iterable, Iterator

from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.keys import key_to_character

_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc", "space": "space"}
_NAMES |= {
    "pageup": "pgup",
    "pagedown": "pgdn",
    "enter": "enter",
    "tab": "tab",
    "backspace": "bksp",
    "minus": "-",
    "plus": "+",
    "ctrl+p": "^p",
}


def spelled(keys: str) -> str:
    """The first of the keys, as it is printed on a keyboard."""
    first = keys.split(",", maxsplit=1)[0]
    return _NAMES.get(first) or key_to_character(first) or first


def key(keys: str, action: str, label: str, about: str, footer: bool = True) -> Binding:
    """`keys` are Textual's names, with commas between them."""
    return Binding(keys, action, label, footer, spelled(keys), tooltip=about)


def pair(back: str, on: str, action: str, label: str, about: str, footer: bool = True) -> list[Binding]:
    """Two keys that call one action with -1 and 1, and are listed as one."""
    first, second = spelled(back), spelled(on)
    shown = first + second if len(first + second) == 2 else f"{first} {second}"
    if back == f"shift+{on}":
        shown = second
    return [
        Binding(on, f"{action}(1)", label, footer, shown, tooltip=about),
        Binding(back, f"{action}(-1)", show=False),
    ]


def described(bindings: Iterable[BindingType]) -> Iterator[Binding]:
    """Those that speak for themselves, each once however many keys it has."""
    seen = set()
    for binding in bindings:
        if isinstance(binding, Binding) and binding.key_display and binding.tooltip not in seen:
            seen.add(binding.tooltip)
            yield binding


def declared(kind: type[DOMNode]) -> list[Binding]:
    """The described keys of a class, and then of its bases."""
    return list(described(binding for base in kind.__mro__ for binding in vars(base).get("BINDINGS", ())))


def allowed(node: DOMNode, action: str) -> bool:
    """An action is offered unless its owner has a method `may_<action>` that says no."""
    check = getattr(node, f"may_{action}", None)
    return check is None or bool(check())
