"""Where each named dataset is published, and where its files are kept."""

import hashlib
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.text import printable

Progress = Callable[[str, int, int | None], None]  # A file's name, its bytes so far, and its size if known.


@dataclass(frozen=True)
class Source:
    name: str
    about: str
    credit: str
    base_url: str  # Empty for a dataset that is shipped.
    checksums: dict[str, str]  # The publisher's file name -> "algorithm:digest".
    megabytes: float = 0.0
    unpacked_crc: int | None = None  # If known, it vouches for a copy that was unpacked, or packed anew.

    @property
    def shipped(self) -> bool:
        return not self.base_url

    @property
    def folder(self) -> Path:
        return paths.ASSETS if self.shipped else paths.datasets() / self.name

    def locate(self, file_name: str) -> Path | None:
        """Browsers unpack what they download, so a copy made by hand may have lost its ".gz"."""
        copies = (self.folder / name for name in (file_name, file_name.removesuffix(".gz")))
        return next(filter(os.path.isfile, copies), None)

    def is_present(self) -> bool:
        return all(map(self.locate, self.checksums))

    def unverified(self) -> list[Path]:
        """The copies on this computer that cannot be shown to be the publisher's."""
        copies = {} if self.shipped else {name: self.locate(name) for name in self.checksums}
        return [path for name, path in copies.items() if path and not self.is_genuine(name, path)]

    def is_genuine(self, file_name: str, path: Path) -> bool:
        algorithm, expected = self.checksums[file_name].split(":")
        with explained("read", path):
            content = path.read_bytes()
        if self.unpacked_crc is not None:
            # A gzip file ends with the CRC of its contents, and unpacking checks that.
            packed = content.startswith(b"\x1f\x8b")
            if self.unpacked_crc == (
                int.from_bytes(content[-8:-4], "little") if packed else zlib.crc32(content)
            ):
                return True
        if algorithm == "adler32":  # The only one that CERN publishes.
            return f"{zlib.adler32(content):08x}" == expected
        return hashlib.new(algorithm, content, usedforsecurity=False).hexdigest() == expected

    def files(self) -> list[Path]:
        if not self.is_present():
            raise MlpError(
                f"The dataset {self.name} is not on this computer. Get it with `mlp-tui datasets download "
                f"{self.name}`, or put {' and '.join(self.checksums)} in {self.folder}."
            )
        return list(filter(None, map(self.locate, self.checksums)))


_UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases/"
_GITHUB = "https://raw.githubusercontent.com/"
_SOURCES = (
    Source(
        "penguins",
        "344 penguins of 3 species, by their measurements",
        "Kristen Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman",
        "",
        {"penguins.csv": ""},
    ),
    Source(
        "titanic",
        "891 passengers, and who survived",
        "Kaggle's training rows, as seaborn-data publishes them",
        _GITHUB + "mwaskom/seaborn-data/71e2436a092d714350de0fc409ca8a8714e7e78f/",
        {"titanic.csv": "sha256:81787d320d7f7b03df935e91de8bd19e11d45c5bbcab86ef4d4a76dc91b7d4f2"},
        0.06,
    ),
    Source(
        "banknote",
        "1,372 banknotes, genuine or forged",
        "Volker Lohweg; UCI Machine Learning Repository",
        _UCI + "00267/",
        {
            "data_banknote_authentication.txt": (
                "sha256:d0539aaed2139ba7a587b3e34fb345ce503ff7d5d33dbf9912d8e195ce425cb9"
            )
        },
        0.05,
    ),
    Source(
        "wine_quality",
        "6,497 wines in 3 grades, by their chemistry",
        "Cortez et al. 2009; UCI Machine Learning Repository",
        _UCI + "wine-quality/",
        {
            "winequality-red.csv": "sha256:4a402cf041b025d4566d954c3b9ba8635a3a8a01e039005d97d6a710278cf05e",
            "winequality-white.csv": (
                "sha256:76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836"
            ),
        },
        0.35,
    ),
    Source(
        "covertype",
        "581,012 patches of forest, with 7 kinds of tree",
        "Jock Blackard; UCI Machine Learning Repository",
        _UCI + "covtype/",
        {"covtype.data.gz": "sha256:614360d0257557dd1792834a85a1cdebfadc3c4f30b011d56afee7ffb5b15771"},
        11,
        unpacked_crc=0xE4613B2B,
    ),
    Source(
        "higgsml",
        "800,000 simulated collisions, Higgs signal or background",
        "ATLAS collaboration; CERN Open Data record 328",
        "https://opendata.cern.ch/record/328/files/",
        {"atlas-higgs-challenge-2014-v2.csv.gz": "adler32:e4717bbe"},
        66,
    ),
    Source(
        "dimuon",
        "26,911 muon pairs from a J/psi, an Upsilon or a Z",
        "CMS collaboration; CERN Open Data record 545",
        "https://opendata.cern.ch/record/545/files/",
        {"Dimuon_DoubleMu.csv": "adler32:5b87a72a"},
        14,
    ),
    Source(
        "fashion_mnist",
        "70,000 pictures of 10 kinds of clothing",
        "Zalando Research",
        _GITHUB + "zalandoresearch/fashion-mnist/master/data/fashion/",
        {
            "train-images-idx3-ubyte.gz": "md5:8d4fb7e6c68d591d4c3dfef9ec88bf0d",
            "train-labels-idx1-ubyte.gz": "md5:25c81989df183df01b3e8a0aad5dffbe",
            "t10k-images-idx3-ubyte.gz": "md5:bef4ecab320f06d8554ea6380940ec79",
            "t10k-labels-idx1-ubyte.gz": "md5:bb300cfdad3c16e7a12a480ee83cd310",
        },
        31,
    ),
)
NAMED = {source.name: source for source in _SOURCES}


def find_source(name: str) -> Source:
    source = NAMED.get(name.lower().replace("-", "_"))
    if source is None:
        raise MlpError(f"There is no dataset '{printable(name)}'. Choose from {', '.join(NAMED)}.")
    return source
