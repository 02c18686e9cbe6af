import pytest

from tests.sdk.drivers import JavaScript, Python
from tests.sdk.scripted import Scripted


@pytest.fixture
async def start():
    """Starts a driver, and stops it after the test."""
    drivers = []

    async def start(kind, url, **options):
        drivers.append(await kind().start(url, **options))
        return drivers[-1]

    yield start
    for driver in drivers:
        await driver.stop()


@pytest.fixture(params=[Python, JavaScript], ids=["python", "javascript"])
def kind(request):
    return request.param


@pytest.fixture
async def scripted():
    server = await Scripted().start()
    yield server
    await server.stop()


@pytest.fixture
async def client(scripted, start, kind):
    return await start(kind, scripted.url)
