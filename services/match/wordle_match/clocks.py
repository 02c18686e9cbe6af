"""What happens in a tournament by itself: duels start, turns run out, and bots move."""

from wordle_match import bots
from wordle_match.draws import draw
from wordle_match.referee import Referee
from wordle_shared.game.tournament import Duel, Tournament


def run_clocks(referee: Referee, until: int, now: int) -> None:
    """Fire what is due by `until`, the time up to which every guess has been read."""
    tournament = referee.tournament
    while not tournament.finished:
        # With no human left in there is nobody to wait for, and no guess to miss.
        hurry = not any(p.place is None and not p.bot for p in tournament.players.values())
        horizon = now if hurry else until
        if tournament.status == "intro":
            assert tournament.starts_at is not None
            # An intro of no length is over at once, however far the reading has come.
            if not (hurry or tournament.starts_at <= horizon or not tournament.rules["intro_ms"]):
                return
            referee.start_duels(now)
            continue

        deadline, number = min((d.next["deadline"], d.number) for d in tournament.duels if d.next)
        if deadline <= horizon:
            referee.skip(tournament.all_duels[number], now)
            continue
        # A bot's guess counts as taken in now, so it must wait for any skip that is due by now.
        moves = _bot_moves(tournament) if deadline > now else []
        if not moves or not (hurry or min(moves)[0] <= now):
            return
        _move_bot(referee, tournament.all_duels[min(moves)[1]], now)


def next_due(tournament: Tournament) -> int | None:
    if tournament.finished:
        return None
    if tournament.status == "intro":
        return tournament.starts_at
    deadlines = [duel.next["deadline"] for duel in tournament.duels if duel.next]
    return min(deadlines + [due for due, _ in _bot_moves(tournament)])


def _bot_moves(tournament: Tournament) -> list[tuple[int, int]]:
    """When each bot that is to move will, and in which duel."""
    moves = []
    turn_ms = tournament.rules["turn_ms"]
    for duel in tournament.duels:
        if duel.next and duel.next["player"] in tournament.setup["levels"]:
            # Onlookers can time a bot, so this is not the draw that chooses its word.
            chance = draw(tournament.seed, f"think:{duel.number}:{duel.next['turn']}")
            thinking = bots.thinking_ms(tournament.setup["bot_ms"], turn_ms, chance)
            moves.append((duel.next["deadline"] - turn_ms + thinking, duel.number))
    return moves


def _move_bot(referee: Referee, duel: Duel, now: int) -> None:
    assert duel.next and duel.length
    tournament = referee.tournament
    word = bots.choose_word(
        tournament.setup["levels"][duel.next["player"]],
        referee.words,
        duel.length,
        [(row.word, row.colors) for row in duel.rows if row.word and row.colors],
        draw(tournament.seed, f"bot:{duel.number}:{duel.next['turn']}"),
    )
    referee.play(duel, word, now, now)
