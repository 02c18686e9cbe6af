"""Text files as editors, shells and spreadsheets save them."""

import codecs

from wordle_shared.errors import UserError

# UTF-32 LE comes before UTF-16 LE, whose mark it begins with.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
)


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, which is dropped.

    Legacy code pages cannot be told apart (byte E5 is å, ĺ or е), so they are refused rather than
    guessed at. Errors name the file as `name`, and quote none of it.
    """
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            try:
                return data[len(mark) :].decode(encoding).lstrip("\ufeff")
            except UnicodeDecodeError as error:
                raise UserError(
                    f"{name}: the encoding is ambiguous: it is marked as {encoding}, but line "
                    f"{_line_of(error, encoding)} is not valid {encoding}. Save it as UTF-8."
                ) from None
    if b"\0" in data:
        return _decode_wide(data, name)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise UserError(
            f"{name}: the encoding is ambiguous: line {_line_of(error, 'UTF-8')} is not UTF-8, and "
            "could be Windows-1252, Latin-1 or another code page. Save it as UTF-8."
        ) from None


def _line_of(error: UnicodeDecodeError, encoding: str) -> int:
    before = error.object[: error.start].decode(encoding, "replace")
    return before.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1


def _decode_wide(data: bytes, name: str) -> str:
    """Without a mark, take the one reading that looks like text."""
    readings = []
    for _, encoding in _MARKS[:-1]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        # Nearly any bytes decode as UTF-16, but a wrong reading loses line ends and ASCII.
        keeps_lines = 2 * text.count("\n") > data.count(b"\n") > 1
        keeps_ascii = 2 * len(text.encode("ascii", "ignore")) >= len(text)
        if "\0" not in text and (keeps_lines or keeps_ascii):
            readings.append(text)
    if len(readings) != 1:
        raise UserError(
            f"{name}: the encoding is ambiguous, or this is no text file: it has zero bytes and "
            "no byte-order mark. Save it as plain text in UTF-8."
        )
    return readings[0]
