import pkgutil
import re

import pytest

from lab import commands
from tests.lab.support import taipan

NAMES = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


@pytest.mark.parametrize("command", [[], *([name] for name in NAMES)], ids=str)
def test_help_shows_no_python_types(command, capsys):
    assert taipan(*command, "--help") == 0
    text = capsys.readouterr().out
    assert "Usage" in text and not re.findall(r"<[a-z].*?>", text)
