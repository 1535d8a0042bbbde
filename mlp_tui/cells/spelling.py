"""Deciding which spellings are one value."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import is_number, natural_order, spelling_key
from mlp_tui.cells.tidy import as_words

# A spelling is a slip when it is this rare beside the usual one. Case often means something in a short code.
_RARE_WORD = 0.25
_RARE_CODE = 0.1


@dataclass(frozen=True)
class Vocabulary:
    values: tuple[str, ...]  # In natural order.
    respelt: dict[str, str]  # Rare spelling -> the value that it joins.


def learn_vocabulary(column: pd.Series) -> Vocabulary:
    codes, words = as_words(column)
    counts = dict(zip(words, np.bincount(codes[codes >= 0], minlength=len(words)), strict=True))
    groups = defaultdict(list)
    for word in sorted(words, key=lambda word: (-counts[word], word)):
        groups[_code(word) if is_number(word) else spelling_key(word)].append(word)
    respelt: dict[str, str] = {}
    for key, (usual, *others) in groups.items():
        rare = (_RARE_WORD if len(key) > 1 else _RARE_CODE) * counts[usual]
        if is_number(usual):
            rare = counts[usual]
        respelt |= {word: usual for word in others if counts[word] <= rare or (counts[word] == 1 < len(key))}
    return Vocabulary(tuple(sorted(set(words) - set(respelt), key=natural_order)), respelt)


def positions_in(values: Sequence[str], column: pd.Series) -> NDArray[np.int32]:
    """Each cell's position among the values, by its exact spelling or else by any; -1 if it has none."""
    exact = {value: position for position, value in enumerate(values)}
    codes, words = as_words(column)
    alike = {} if exact.keys() >= set(words) else {spelling_key(v): exact[v] for v in reversed(values)}
    found = [exact[word] if word in exact else alike.get(spelling_key(word), -1) for word in words]
    positions: NDArray[np.int32] = np.array([*found, -1], np.int32)[codes]
    return positions


def _code(number: str) -> str:
    """As labels, 1.10 is not 1.1 and 007 is not 7. But 2.0 is 2, and 1,5 is 1.5."""
    return re.sub(r"\.0+$", "", number.replace(",", "."))
