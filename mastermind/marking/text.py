"""Turn bytes into text, however they were saved."""

import codecs
import unicodedata


def decode(data: bytes) -> str:
    """Line ends all become \\n."""
    text = _decoded(data).lstrip("\ufeff").rstrip("\x00\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str:
    start = data[:200]
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    for name, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) * 0.4:
            return data.decode(name, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def printable(text: str) -> str:
    """Half of a surrogate pair, from damaged JSON or an odd file name, cannot be written to any file."""
    return text.encode("utf-8", "replace").decode("utf-8").replace("\x00", "")


def tidy(name: str) -> str:
    """macOS stores an accent apart from its letter, and spreadsheets add spaces."""
    return " ".join(unicodedata.normalize("NFC", printable(name)).split())
