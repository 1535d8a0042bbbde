"""The ways in which files go bad, and the ways in which good ones are saved."""

import gzip

from hypothesis import strategies as st

_SCRAPS = [
    *(b"-", b".", b",", b";", b"/", b"=", b'"', b"[", b"]", b"{", b"}", b"#", b"\n", b" ", b"\0", b"\xff"),
    *(b"0", b"-1", b"nan", b"inf", b"1e999", b"9" * 18, b"9" * 5000, b"null", b"true", b"[[1]]", b"[" * 2000),
    *("İ".encode(), "٣".encode(), "²".encode(), b"\xef\xbb\xbf", b"\x1f\x8b", b"\x1b[31m", b"\\u0000"),
]

SAVED_AS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "empty lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
savers = st.sampled_from(list(SAVED_AS)).map(SAVED_AS.get)


@st.composite
def damaged(draw, whole):
    """With a few stretches replaced, a word swapped, or the end cut off."""
    content = draw(whole)
    for _ in range(draw(st.integers(1, 3))):
        scrap = draw(st.sampled_from(_SCRAPS) | st.binary(max_size=3))
        if draw(st.booleans()):
            start = draw(st.integers(0, len(content)))
            length = draw(st.integers(0, 6) | st.just(len(content)))
            content = content[:start] + scrap + content[start + length :]
        else:
            words = content.split(b" ")
            words[draw(st.integers(0, len(words) - 1))] = scrap
            content = b" ".join(words)
    return content
