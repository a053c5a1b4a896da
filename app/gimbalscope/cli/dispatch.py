"""Finds the command that the words ask for, and runs it."""

import io
import os
import sys
from argparse import Namespace
from importlib import import_module
from types import ModuleType

from gimbalscope.cli.commands import COMMANDS
from gimbalscope.cli.parsing import CONVENTION_IDS, Parser, complain, table
from gimbalscope.core import Refused
from gimbalscope.core.findings import OUT_OF_MEMORY


def parse(words: list[str]) -> tuple[ModuleType, Namespace]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe may lack ′ or −
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        command = import_module(f"gimbalscope.cli.commands.{name}")
        parser = Parser(f"gimbalscope {name}", COMMANDS[name], CONVENTION_IDS)
    else:
        command = import_module("gimbalscope.cli.window")
        listing = table((f"  {name}", meaning) for name, meaning in COMMANDS.items())
        epilog = f"commands (each has its own --help):\n{listing}\n\n{CONVENTION_IDS}"
        parser = Parser("gimbalscope", "A workbench for 3D rotations, transforms and cameras.", epilog)
    command.configure(parser)
    arguments = parser.parse_args(words)
    arguments.wrong_usage = parser.error
    return command, arguments


def run(command: ModuleType, arguments: Namespace) -> int:
    try:
        status = int(command.run(arguments))
        sys.stdout.flush()
    except Refused as refusal:
        complain(refusal)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _close_output()
        return 0
    except OSError as error:  # such as a full disk under standard output
        _close_output()
        complain(f"Cannot use {error.filename or 'standard input or output'}: {error.strerror or error}.")
        return 1
    except MemoryError:
        complain(OUT_OF_MEMORY)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _close_output() -> None:
    """Points stdout at the null device, or Python would flush it again at exit and print an error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
