import sys
from dataclasses import dataclass

import pytest
from nightlight.bot.cli import main
from nightlight.core import Detector


@dataclass
class Run:
    out: str
    err: str
    code: int


@pytest.fixture
def nightlight(monkeypatch, capsys, tmp_path, detector):
    """Runs the command in this process, in a folder and on a database of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NIGHTLIGHT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(Detector, "load", lambda *_, **__: detector)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nightlight", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        code = ended.value.code
        return Run(out, err + code, 1) if isinstance(code, str) else Run(out, err, code or 0)

    return run
