import os

import pytest


@pytest.fixture
def expect_record():
    """Compares text with a record's, which is first rewritten if ANTIDIAG_RECORD names it."""

    def expect(path, text):
        if path.stem in os.environ.get("ANTIDIAG_RECORD", "").split(","):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return expect
