import math
import os
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gimbalscope.cli.parsing import Parser, table, text_or_file
from gimbalscope.cli.reading_flags import add_side_flags, reading_options, side_flags
from gimbalscope.core import CONVENTIONS, Refused
from gimbalscope.explain import words
from gimbalscope.explain.explanation import Answer, AnyCause, Explanation, explain
from gimbalscope.explain.report import answer_json
from gimbalscope.explain.sides import MOST_VALUES
from gimbalscope.explain.tracks import explain_tracks
from gimbalscope.formats import ReadOptions
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.importers import (
    TABLE,
    Format,
    identify,
    main_file,
    read_track,
    refusal_of,
)
from gimbalscope.formats.saving import is_stream
from gimbalscope.formats.signatures import is_text
from gimbalscope.formats.source import open_source
from gimbalscope.formats.tracks.track_file import TrackFile, TrackOptions

_ENDINGS = "txt|csv|tsv|log|jsonl?"


def configure(parser: Parser) -> None:
    for name in "AB":
        parser.add_argument(
            name.lower(),
            metavar=name,
            help="a text, a file with one value a line, or a log or camera set; - is standard input",
        )
    parser.add_convention("--from", "source", "how you believe A is written")
    parser.add_convention("--to", "target", "how you believe B is written; default: as A")
    parser.add_argument("--radians", action="store_true", help="angles that state no unit are radians")
    parser.add_argument(
        "--wanted",
        choices=("a", "b"),
        default="",
        help="the side that is right: the fix changes only the other",
    )
    parser.add_argument(
        "--values",
        choices=("auto", "rotations", "directions"),
        default="auto",
        help="what three numbers are; by default the text decides",
    )
    add_side_flags(parser, ("a log A", "a log B"))
    parser.add_argument("--json", action="store_true")


def _format_of(path: Path) -> Format:
    """Refuses a file that is neither a log nor text, which could hold a value."""
    with open_source(main_file(path), start_only=True) as source:
        if (found := identify(source)).yields != "track" and not is_text(source):
            raise refusal_of(source, found, "a log or a camera set")
        return found


def _logs(arguments: Namespace) -> list[TrackFile] | None:
    """The two as tracks, unless they are texts or plain lists of values."""
    names = [name for name in filter(os.path.exists, (arguments.a, arguments.b)) if not is_stream(Path(name))]
    formats = [_format_of(Path(name)) for name in names]
    if len(names) < 2 or arguments.values == "directions":
        return None
    may_be_values = all(found is TABLE or not found.reader for found in formats) and not (
        arguments.read_a or arguments.read_b
    )
    files = []
    for name, convention, flags in (
        (arguments.a, arguments.source, side_flags(arguments)[0]),
        (arguments.b, arguments.target or arguments.source, side_flags(arguments)[1]),
    ):
        unit = "radians" if arguments.radians else ""
        options: dict[str, Any] = {"convention": convention or "", "angle_unit": unit}
        options |= {key: value for key, value in reading_options(flags).items() if value}
        try:
            files.append(read_track(Path(name), TrackOptions(**options)))
        except Refused:
            if not may_be_values:
                raise
            return None
    plain = all(
        f.format in ("text", "table")
        and all(f.preview.roles)
        and f.track.times is None
        and not f.track.names
        and len(f.track) <= MOST_VALUES
        for f in files
    )
    return None if plain and may_be_values else files


def _difference_rows(result: Answer) -> Iterator[tuple[str, str]]:
    (body, world), pair = result.difference(), ", pair 1" if result.count > 1 else ""
    shown = (
        {"Body, A⁻¹B": body, "World, BA⁻¹": world} if isinstance(result, Explanation) else {"A to B": world}
    )
    for name, pose in shown.items():
        shift = (
            f", and a shift of {bracketed(pose.position, 4)} {result.conventions[1].unit}"
            if pose.position
            else ""
        )
        yield name + pair, words.turn_text(pose.rotation) + shift


def _for_people(result: Answer) -> str:
    rows = [
        ("A", result.a.read_as),
        ("B", result.b.read_as),
        ("Apart", words.degrees(math.radians(result.angle_deg))),
        *_difference_rows(result),
    ]
    parts = [table([*rows, *(("Finding", finding.message) for finding in result.findings)])]
    if result.advice:
        parts.append(textwrap.fill(("Ambiguous. " if result.ambiguous else "") + result.advice, 100))
    causes: tuple[AnyCause, ...] = result.causes
    for number, cause in enumerate(causes, 1):
        heading = (
            f"{number}. {words.title(cause.kinds)} (leaves {words.degrees(math.radians(cause.residual_deg))})"
        )
        parts.append(
            f"{heading}\n" + textwrap.indent(f"{textwrap.fill(cause.message, 97)}\n\n{cause.fix}", "   ")
        )
    return "\n\n".join(parts)


def run(arguments: Namespace) -> int:
    if arguments.a == arguments.b == "-":
        arguments.wrong_usage("only one of A and B can be standard input")
    conventions = (CONVENTIONS.get(arguments.source), CONVENTIONS.get(arguments.target))
    result: Answer
    if logs := _logs(arguments):
        result = explain_tracks(logs[0], logs[1], *conventions, arguments.wanted)
    elif arguments.read_a or arguments.read_b:
        raise Refused("file", "--read-a and --read-b are for two logs, and A or B is not a file.")
    else:
        texts = text_or_file(arguments.a, _ENDINGS), text_or_file(arguments.b, _ENDINGS)
        result = explain(
            *texts, *conventions, ReadOptions(radians=arguments.radians), arguments.wanted, arguments.values
        )
    print(to_json(answer_json(result)) if arguments.json else _for_people(result))
    return 0
