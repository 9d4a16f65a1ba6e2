from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="a folder of public data files to cross-check on")


@pytest.fixture
def shared_data(request):
    folder = request.config.getoption("--data")
    if folder is None:
        pytest.skip("cross-check on public data files: pass --data=FOLDER")
    return folder
