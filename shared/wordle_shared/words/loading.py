"""The languages that a server offers: the shipped ones, and those of `WORDS_DIR`."""

import os
import re
from pathlib import Path

import structlog

from wordle_shared.errors import UserError
from wordle_shared.words.description import (
    MAX_LETTERS,
    Description,
    all_letters,
    read_description,
)
from wordle_shared.words.files import LONGEST, SHORTEST, read_words
from wordle_shared.words.language import Language, keyboard_for, rows_of
from wordle_shared.words.shipped import EDITIONS, shipped_language
from wordle_shared.words.spelling import Spelling, lower_case
from wordle_shared.words.word_list import WordList

_CODE = re.compile("[A-Za-z][A-Za-z0-9_-]{0,34}")
# Unicode's own casing rules single out these languages for the dotless i.
_DOTLESS = re.compile("(tr|az)([_-].*)?", re.IGNORECASE)

log = structlog.get_logger()


def load_languages(words_dir: Path | None) -> dict[str, Language]:
    """Every language by code. Raises `UserError`, naming the file, for one that is unplayable."""
    languages = {code: shipped_language(code) for code in EDITIONS}
    if words_dir is not None:
        for code, folder in _folders(words_dir).items():
            languages[code] = _load(code, folder, languages.get(code))
    return languages


def load_language(folder: Path) -> Language:
    """One language's folder, read as it would be inside `WORDS_DIR`."""
    name = Path(os.path.abspath(folder)).name
    if name.lower() in EDITIONS:
        return _load(name.lower(), folder, shipped_language(name.lower()))
    return _load(name, folder, None)


def _entries(folder: Path) -> list[Path]:
    try:
        # Dot names are version control's, a file manager's or a Kubernetes volume's.
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        for path in entries:
            path.is_dir()  # raises here, if at all, for a folder that may be listed but not entered
    except OSError as error:
        raise UserError(f"cannot read the words folder {folder}: {error.strerror}") from None
    return entries


def _folders(words_dir: Path) -> dict[str, Path]:
    folders: dict[str, Path] = {}
    for path in _entries(words_dir):
        code = path.name.lower() if path.name.lower() in EDITIONS else path.name
        if code.lower() == "secrets.txt":
            raise UserError(
                f"{path} must be in a folder named for its language, "
                f"like {words_dir / 'en' / 'secrets.txt'}"
            )
        if not path.is_dir():
            continue
        if code in folders:
            raise UserError(f"{folders[code]} and {path} are the same language: remove one")
        if _CODE.fullmatch(code):
            folders[code] = path
        else:
            log.warning("ignored a folder whose name is no language code", folder=str(path))
    if not folders:
        log.warning("no <code>/secrets.txt in the words folder", folder=str(words_dir))
    return folders


def _warn_of_misnamed(files: dict[str, Path]) -> None:
    """Notepad saves `language.toml.txt`, and a spreadsheet `accepted.csv`."""
    for wanted in ("accepted.txt", "language.toml"):
        for name, path in files.items():
            if wanted not in files and name.partition(".")[0] == wanted.partition(".")[0]:
                log.warning(f"ignored a file; name it {wanted} to use it", file=str(path))


def _load(code: str, folder: Path, shipped: Language | None) -> Language:
    # Sorted, so that the exact name wins over Secrets.txt.
    files = {path.name.lower(): path for path in _entries(folder)}
    if "secrets.txt" not in files:
        raise UserError(f"{folder / 'secrets.txt'} is missing: a language needs secret words")
    _warn_of_misnamed(files)
    own = Description(lower={"I": "ı", "İ": "i"} if _DOTLESS.fullmatch(code) else {})
    if "language.toml" in files:
        own = read_description(files["language.toml"], own.lower)

    alphabet = own.alphabet or (shipped.spelling.alphabet if shipped else None)

    def read(name: str) -> list[str]:
        if name not in files:
            return []
        if alphabet is None:
            return read_words(files[name], lambda text: lower_case(text, own.lower), all_letters)
        spelling = Spelling(alphabet, own.lower)
        return read_words(files[name], spelling.normalise, spelling.spells)

    secrets, accepted = read("secrets.txt"), read("accepted.txt")
    words = WordList.of(secrets, accepted)
    if not words.secrets:
        raise UserError(
            f"{files['secrets.txt']} has no secret words: it needs one word a line, "
            f"of {SHORTEST} to {LONGEST} letters of the language's alphabet"
        )
    if "accepted.txt" in files and not accepted:
        log.warning(
            "the file has no words, so only the secrets may be guessed",
            file=str(files["accepted.txt"]),
        )
    used = "".join(sorted(set("".join(words.accepted))))
    if len(used) > MAX_LETTERS:
        raise UserError(f"{folder}: the lists use {len(used)} letters; the most is {MAX_LETTERS}")
    alphabet = alphabet or used

    if own.keyboard:
        keyboard = own.keyboard
    elif shipped and set(alphabet) == set(shipped.spelling.alphabet):
        keyboard = shipped.keyboard
    else:
        keyboard = keyboard_for(alphabet)
    keys = set("".join(keyboard))
    if missing := "".join(letter for letter in used if letter not in keys):
        log.warning(
            "added keys for letters that the keyboard lacks", folder=str(folder), count=len(missing)
        )
        keyboard += rows_of(missing)

    name = own.name or (shipped.name if shipped else code)
    return Language(code, name, Spelling(alphabet, own.lower), keyboard, words)
