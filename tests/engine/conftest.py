import pytest

from tests.host import Host


@pytest.fixture
def host(kernel):
    with Host() as host:
        yield host


@pytest.fixture
def engine(kernel):
    from engine import Engine

    return Engine()
