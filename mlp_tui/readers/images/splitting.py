"""Choosing the images to test on, so that none of them is a copy of one that is learned."""

from dataclasses import replace

import numpy as np

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import image_hashes
from mlp_tui.problem.splits import SPLIT_SEED, TEST_SHARE, Split
from mlp_tui.readers.images.copies import CERTAIN, LIKELY, originals
from mlp_tui.text import counted

Shape = tuple[int, int]

AT_RANDOM = Split("random", "a quarter of each class's pictures, at random")


def held_out(whole: Part, shape: Shape, name: str, notes: list[str]) -> tuple[Part, Part]:
    """The training and the test images. Copies stay together, and every class keeps a picture to learn."""
    groups, any_series = originals(whole.inputs.reshape(-1, *shape), whole.labels, LIKELY)
    if any_series:
        notes.append(
            "Most pictures of a class differ by small steps, like the frames of a film, so the score holds "
            "only for more of the same. Test on pictures from another sitting."
        )
    _, firsts, numbers, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    tested = np.zeros(len(firsts), bool)
    random = np.random.default_rng(SPLIT_SEED)
    for label in np.unique(whole.labels):
        pictures = random.permutation(np.flatnonzero(whole.labels[firsts] == label))
        if len(pictures) > 1:
            wanted = max(round(TEST_SHARE * sizes[pictures].sum()), sizes[pictures].min())
            pictures = pictures[sizes[pictures] <= wanted]
            tested[pictures[sizes[pictures].cumsum() <= wanted]] = True
    if not tested.any():
        raise MlpError(f"{name} needs two different pictures of a class: one to learn, and one to test on.")
    whole = replace(whole, groups=groups)
    return whole.take(~tested[numbers]), whole.take(tested[numbers])


def without_copies(train: Part, test: Part, name: str, notes: list[str]) -> Part:
    """The given test images, but for those that are training images too."""
    copied = np.isin(image_hashes(test.inputs), image_hashes(train.inputs))
    if copied.all():
        raise MlpError(f"The test images of {name} are all training images too. Give others to test on.")
    if not copied.any():
        return test
    notes.append(
        f"Left out of the test, as copies of training images: {counted(int(copied.sum()), 'image')}."
    )
    return test.take(~copied)


def with_near_copies_moved(
    train: Part, test: Part, shape: Shape, name: str, notes: list[str]
) -> tuple[Part, Part]:
    """A test picture that is a training picture saved again is learned too. Then `evaluate` knows it."""
    assert train.files is not None and test.files is not None
    whole = Part(
        np.vstack([train.inputs, test.inputs]),
        np.append(train.labels, test.labels),
        files=np.append(train.files, test.files),
    )
    groups, _ = originals(whole.inputs.reshape(-1, *shape), whole.labels, CERTAIN)
    learned = np.isin(groups, groups[: len(train)])
    if learned.all():
        raise MlpError(
            f"The test images of {name} are all copies of training images. Give others to test on."
        )
    if len(moved := test.files[learned[len(train) :]]):
        notes.append(
            f"Learned and not tested on, as near copies of training images: {counted(len(moved), 'image')}, "
            f"such as {moved[0]}."
        )
    return whole.take(learned), whole.take(~learned)


def with_groups(test: Part, shape: Shape) -> Part:
    """Copies of a picture say no more than it does, so the score's interval counts them as one."""
    groups, _ = originals(test.inputs.reshape(-1, *shape), test.labels, CERTAIN)
    return replace(test, groups=groups)
