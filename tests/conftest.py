import io
import json
import sys
from types import SimpleNamespace

import pytest

from gimbalscope.cli.main import main


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs the command line in this process."""

    def run(*words, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in words else []
        return SimpleNamespace(status=status, out=out, err=err, rows=rows, json=rows[0] if rows else None)

    return run
