import contextlib
import itertools

import pytest

from tests.support.client import Clients
from tests.support.deployment import Deployment


@pytest.fixture
def deploy(tmp_path):
    """Call it like `Deployment`, less the folder. What it starts ends with the test."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:
        yield lambda *args, **settings: stack.enter_context(
            Deployment(tmp_path / f"deployment-{next(numbers)}", *args, **settings)
        )


@pytest.fixture
async def clients():
    async with Clients() as made:
        yield made
