"""Lists what a program can depend on. Run it to write data/public-api.txt anew; lines may only be added."""

import argparse
import dataclasses
import inspect
import pkgutil
import tempfile
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from json import loads
from pathlib import Path

from calibrations import RIG_FILE
from gimbalscope import core, formats, reports
from gimbalscope.cli.commands import COMMANDS
from gimbalscope.cli.main import main
from gimbalscope.cli.parsing import Parser
from logs import tum
from models import gltf, written
from support import DATA

_CONSOLE = "".join(
    f"frame {frame} rot=(0.0, 0.6, 0.0, 0.8) aim=({'NaN' if frame == 5 else 1.0}, 2.0, 3.0)\n"
    "UnityEngine.Debug:Log\n"
    for frame in range(9)
)


def _arguments(name, function):
    """A line for each, so that adding an optional one changes no line."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {place}"
        default = f" = {each.default!r}" if isinstance(each.default, bool | int | float | str | None) else ""
        yield f"{name}({each.name} {where}{'' if each.default is each.empty else ', optional' + default})"


def _names(prefix, module):
    for short in module.__all__:
        name, value = f"{prefix}.{short}", getattr(module, short)
        yield name
        if inspect.ismodule(value):
            yield from _names(name, value)
        elif inspect.isfunction(value):
            yield from _arguments(name, value)
        elif inspect.isclass(value):
            if dataclasses.is_dataclass(value) or "__init__" in vars(value):
                yield from _arguments(name, value)
            for member in (member for member in vars(value) if not member.startswith("_")):
                yield f"{name}.{member}"
                if inspect.isfunction(getattr(value, member)):
                    yield from _arguments(f"{name}.{member}", getattr(value, member))


def public_callables():
    """Every public class, function, method and property, with its name."""
    for name in (line for line in _python_names() if "(" not in line):
        value = pkgutil.resolve_name(f"gimbalscope.{name}".replace(".", ":", 1))
        if inspect.isclass(value) or inspect.isfunction(value) or isinstance(value, property):
            yield name, value


def _python_names():
    return {*_names("core", core), *_names("formats", formats), *_names("reports", reports)}


def _flags():
    for command in ("", *COMMANDS):
        parser = Parser("gimbalscope", "")
        import_module(f"gimbalscope.cli.{f'commands.{command}' if command else 'window'}").configure(parser)
        for action in (each for each in parser._actions if not isinstance(each, argparse._HelpAction)):
            for flag in action.option_strings or [action.metavar]:
                choices = () if flag in ("--from", "--to", "--convention") else action.choices or ()
                yield from (" ".join(f"gimbalscope {command} {flag} {c}".split()) for c in ("", *choices))
    yield from (f"convention {name}" for name in core.CONVENTIONS)


def _keys(value, path):
    if isinstance(value, list):
        for each in value:
            yield from _keys(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from _keys(each, f"{path}.{key}")


def _json():
    with tempfile.TemporaryDirectory() as folder:
        log, model = written(Path(folder), tum(), "a.txt"), written(Path(folder), gltf())
        for words in (
            ("convert", "(X=1,Y=2,Z=3) P=10 Y=20 R=30", "--to", "unity"),
            ("explain", "0.08 0.24 0.48 0.84", "0.84 0.08 0.24 0.48", "--from", "ros"),
            ("eval", "transform.rotation = q * Quaternion.Euler(90, 0, 0);", "--want", "(0, 90, 0)"),
            ("project", "1,0.5,-5", "--convention", "bevy", "--got", "1147.06,633.53"),
            ("lens", "0.97 0 0 0; 0 1.73 0 0; 0 0 -1.002 -0.2; 0 0 -1 0"),
            ("lens", "1000 0 959.5; 0 1000 539.5; 0 0 1"),
            ("compare", log, log, "--align", "hand-eye"),
            ("inspect", log),
            ("inspect", model),
            ("inspect", written(Path(folder), _CONSOLE, "a.log")),
            ("inspect", RIG_FILE),
            ("lens", RIG_FILE),
            ("examples",),
        ):
            with redirect_stdout(StringIO()) as out:
                assert main([*map(str, words), "--json"]) == 0
            result = loads(out.getvalue())
            yield from _keys(result, f"{words[0]} --json ")
        yield from (f"gimbalscope --example {example['name']}" for example in result)


def listing():
    return sorted({*_python_names(), *_flags(), *_json()})


if __name__ == "__main__":
    (DATA / "public-api.txt").write_text("\n".join(listing()) + "\n", encoding="utf-8")
