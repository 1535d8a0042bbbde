"""Downloads, from a server on loopback. No test may ask a real host."""

import gzip
import hashlib
import threading
import zlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from mlp_tui import datasets
from mlp_tui.cli import command
from mlp_tui.errors import MlpError
from mlp_tui.readers.named import NAMED

CONTENT = b"".join(b"%d.5,2,3,%d,%d\n" % (n, n % 7, n % 2) for n in range(9000))
SHA256 = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in ("/whole", "/cut"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        return self.wfile.write(CONTENT if self.path == "/whole" else CONTENT[:100])

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every dataset's address points here."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.asked = []
        for name, source in NAMED.items():
            if not source.shipped:
                monkeypatch.setitem(
                    NAMED, name, replace(source, base_url=f"http://127.0.0.1:{server.server_port}/")
                )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def publish(checksums):
    NAMED["banknote"] = replace(NAMED["banknote"], checksums=checksums)
    return NAMED["banknote"].folder


@pytest.mark.parametrize("checksum", [SHA256, f"adler32:{zlib.adler32(CONTENT):08x}"])
def test_a_download_is_verified_reported_and_made_once(server, checksum):
    folder, seen = publish({"whole": checksum}), []
    for _ in range(2):
        datasets.download("banknote", lambda *report: seen.append(report))
    assert [path.read_bytes() for path in folder.iterdir()] == [CONTENT]
    assert server.asked == ["/whole"]
    assert seen[0][1] < len(CONTENT)
    assert seen[-1] == ("whole", len(CONTENT), len(CONTENT))
    assert datasets.load("banknote").features == 4


@pytest.mark.parametrize(
    ("checksums", "reason"),
    [
        ({"whole": "sha256:00"}, "checksum"),
        ({"whole": "adler32:00"}, "checksum"),
        ({"cut": SHA256}, "connection failed"),
        ({"whole": SHA256, "gone": SHA256}, "answered 404"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_where_to_put_a_copy(checksums, reason):
    folder = publish(checksums)
    with pytest.raises(MlpError, match=reason) as caught:
        datasets.download("banknote")
    assert f"put it in {folder}" in str(caught.value)
    assert not folder.exists()


def test_an_interrupted_download_leaves_nothing():
    def interrupt(*report):
        raise KeyboardInterrupt

    folder = publish({"whole": SHA256})
    with pytest.raises(KeyboardInterrupt):
        datasets.download("banknote", interrupt)
    assert not folder.exists()


def test_nothing_downloads_unasked(server):
    assert "get 11 MB" in CliRunner().invoke(command, ["datasets", "list"]).stdout
    assert isinstance(CliRunner().invoke(command, ["train", "covertype"]).exception, MlpError)
    assert server.asked == []


def test_download_all_carries_on_past_a_failure():
    publish({"whole": SHA256})
    result = CliRunner().invoke(command, ["datasets", "download", "all"])
    assert isinstance(result.exception, MlpError)
    assert "banknote is in" in result.stdout
    assert "banknote       present" in CliRunner().invoke(command, ["datasets", "list"]).stdout


def test_a_copy_that_is_cut_short_is_named_and_replaced(server):
    folder = publish({"whole": SHA256})
    folder.mkdir(parents=True)
    (folder / "whole").write_bytes(CONTENT[:5000])
    with pytest.warns(UserWarning, match="does not match the publisher's checksum"):
        datasets.arrays("banknote")
    assert "bad checksum" in CliRunner().invoke(command, ["datasets", "list"]).stdout
    assert "banknote is in" in CliRunner().invoke(command, ["datasets", "download", "banknote"]).stdout
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == [CONTENT, CONTENT[:5000]]
    assert "checksum" not in " ".join(datasets.load("banknote").warnings)
    assert "Already" in CliRunner().invoke(command, ["datasets", "download", "banknote"]).stdout


@pytest.mark.parametrize(("name", "packed"), [("whole", bytes), ("whole.gz", gzip.compress)])
def test_a_copy_that_was_unpacked_or_packed_anew_is_known_by_its_contents(name, packed):
    source = replace(NAMED["banknote"], checksums={"whole.gz": "md5:00"}, unpacked_crc=zlib.crc32(CONTENT))
    source.folder.mkdir(parents=True)
    (source.folder / name).write_bytes(packed(CONTENT))
    assert source.unverified() == []
    (source.folder / name).write_bytes(packed(CONTENT[:-20]))
    assert source.unverified() == [source.folder / name]


def test_a_wrong_file_that_cannot_be_read_says_how_to_replace_it():
    folder = publish({"whole": SHA256})
    folder.mkdir(parents=True)
    (folder / "whole").write_text("<html>Not found</html>")
    with pytest.raises(MlpError, match="download banknote` replaces it"):
        datasets.load("banknote")
