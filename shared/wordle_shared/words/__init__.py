"""Languages: how their words are spelt, which are secret and which are accepted."""

from wordle_shared.words.language import Language
from wordle_shared.words.loading import load_languages
from wordle_shared.words.shipped import released_word_list
from wordle_shared.words.spelling import Spelling
from wordle_shared.words.word_list import WordList

__all__ = ["Language", "Spelling", "WordList", "load_languages", "released_word_list"]
