"""Which of Redis's refusals pass with time."""

from wordle_shared.store import ReplyError, UnavailableError
from wordle_shared.store.address import Server

_PASSING_CODES = frozenset(
    {
        *("OOM", "LOADING", "READONLY", "CLUSTERDOWN", "MASTERDOWN", "BUSY", "MISCONF"),
        *("NOREPLICAS", "UNBLOCKED", "MOVED", "ASK", "TRYAGAIN", "NOSCRIPT"),
    }
)
# These come with the general code ERR, most of them from inside scripts.
_PASSING_PHRASES = (
    "non local key in a cluster node",
    "while the cluster is down",
    "during rehashing of",
    "access a slot not served",
    "max number of clients",
    "WAIT cannot be used with replica",
)


def code_of(error: Exception) -> str:
    return str(error).partition(" ")[0]


def will_pass(error: ReplyError) -> bool:
    return code_of(error) in _PASSING_CODES or any(x in str(error) for x in _PASSING_PHRASES)


def for_caller(error: ReplyError, server: Server) -> Exception:
    return UnavailableError(f"Redis at {server}: {error}") if will_pass(error) else error
