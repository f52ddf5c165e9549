import pytest
import structlog

from tests.support.web_server import WebServer


@pytest.fixture
async def web_server():
    async with WebServer() as running:
        yield running


@pytest.fixture
def logged():
    """What servers in this process log, at every level."""
    before = structlog.get_config()
    capture = structlog.testing.LogCapture()
    structlog.reset_defaults()
    structlog.configure(processors=[structlog.contextvars.merge_contextvars, capture])
    yield capture.entries
    structlog.configure(**before)
