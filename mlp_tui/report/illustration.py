from dataclasses import dataclass


@dataclass(frozen=True)
class Illustration:
    name: str  # Of its file. No user's text goes into it.
    caption: str
    svg: bytes
    wide: bool = False
