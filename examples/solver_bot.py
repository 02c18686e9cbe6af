"""A bot that plays the duel, and not only the puzzle.

    python examples/solver_bot.py --url http://127.0.0.1:8080 --tournaments 3

Both players read one board, so a guess that tells much and misses hands the word to the opponent.
With few words left this bot searches the game to its end, for the guess that wins most often
against an opponent who does the same. With many it takes the word that tells the most.
"""

import argparse
import asyncio
import os
import random
from collections import defaultdict
from functools import lru_cache

from wordle_client import DEFAULT_URL, Board, Client, WordleError, colors_of

SEARCHED = 12
SAMPLED = 60

Words = tuple[str, ...]


def what_remains(words: Words, guess: str) -> list[Words]:
    """The words still possible after each way in which `guess` can miss."""
    groups = defaultdict(list)
    for word in words:
        if word != guess:
            groups[colors_of(word, guess)].append(word)
    return [tuple(group) for group in groups.values()]


@lru_cache(maxsize=100_000)
def best(words: Words) -> tuple[float, str]:
    """The mover's chance to win, and the word that gives it."""

    def chance(guess: str) -> float:
        later = sum(len(rest) * (1 - best(rest)[0]) for rest in what_remains(words, guess))
        return (1 + later) / len(words)

    return max((chance(guess), guess) for guess in words)


def solver(board: Board) -> str:
    words = board.candidates
    if len(words) <= SEARCHED:
        return best(words)[1]
    # A random sample: an opener that is always the same would show onlookers its letters.
    sample = random.sample(words, min(SAMPLED, len(words)))
    return max(sample, key=lambda guess: len(what_remains(words, guess)))


async def main(options: argparse.Namespace) -> None:
    async with Client(options.url, token=options.token, language=options.language) as client:
        for _ in range(options.tournaments):
            tournament = await client.play_tournament(solver, room=options.room, until="placed")
            receipt = f"{tournament.seq}:{tournament.receipt}"
            print(f"{tournament.id}: place {tournament.place}, receipt {receipt}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A bot that plays Wordle Tournament.")
    parser.add_argument("--url", default=os.environ.get("WORDLE_URL", DEFAULT_URL))
    parser.add_argument("--token", default=os.environ.get("WORDLE_TOKEN"))
    parser.add_argument("--language")
    parser.add_argument("--room", help="a private room's code")
    parser.add_argument("--tournaments", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.room and arguments.tournaments > 1:
        parser.error("a room's code lasts for one tournament")
    try:
        asyncio.run(main(arguments))
    except WordleError as error:
        raise SystemExit(f"{error} ({error.code})") from error
