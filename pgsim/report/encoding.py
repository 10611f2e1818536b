"""Spells in ASCII what the encoding of a terminal or a pipe lacks."""

import codecs
import io
import sys

TRANSLITERATE = "pgsim.transliterate"


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]) or "?", error.end


codecs.register_error(TRANSLITERATE, _transliterate)


def transliterate_output() -> None:
    """From now on, what a stream's encoding lacks is spelled in ASCII: "−" as "-", "Łódź" as "Lodz"."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=TRANSLITERATE)


def encodable(text: str, encoding: str) -> str:
    """The same for one text, which leaves the streams of a user's program as they are."""
    return text.encode(encoding, TRANSLITERATE).decode(encoding)
