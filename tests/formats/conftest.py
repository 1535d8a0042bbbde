import pytest


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """Puts bytes in a file. It lasts the session, since a property test makes many files in one call."""
    folder = tmp_path_factory.mktemp("formats")

    def store(content, name="file"):
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return store
