import pytest

from tests.support.small_world import small_sandbox


@pytest.fixture
def box():
    return small_sandbox()
