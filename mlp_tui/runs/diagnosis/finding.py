from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnosis:
    name: str
    finding: str
    advice: str

    def __str__(self) -> str:
        return f"{self.name[0].upper()}{self.name[1:]}: {self.finding}. {self.advice}."
