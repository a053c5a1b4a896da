import difflib
import textwrap
from argparse import Namespace

from gimbalscope.cli.parsing import Parser, table, text_or_file
from gimbalscope.core import CONVENTIONS
from gimbalscope.formats.code.evaluate import Request, Run, evaluate
from gimbalscope.formats.code.repair import Repair, find_repairs, wanted_from
from gimbalscope.formats.code.report import repairs_json, run_json
from gimbalscope.formats.display.report import quaternion_json, to_json

_MOST_STEPS = 60


def configure(parser: Parser) -> None:
    parser.add_argument("code", metavar="CODE", help="a text or a file; - is standard input")
    parser.add_convention("--from", "source", "for code that does not show its engine")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=TEXT", help="give an unknown name a value"
    )
    parser.add_argument("--frames", type=int, default=1, metavar="N", help="run it N times; default: 1")
    parser.add_argument(
        "--dt", type=float, default=1 / 60, metavar="S", help="seconds a frame; default: 1/60"
    )
    parser.add_argument("--want", metavar="TEXT", help="the value that it should give: search for repairs")
    parser.add_argument(
        "--want-for",
        default="",
        metavar="NAME",
        help="the object, variable or line number that --want is for",
    )
    parser.add_argument("--json", action="store_true")


def _for_people(run: Run) -> str:
    steps = run.steps()
    rows = [("Read as", f"{run.engine.name}, in {run.convention.name} axes")]
    if len(steps) > _MOST_STEPS:
        rows.append(("", f"The last {_MOST_STEPS} of {len(steps):,} steps:"))
    for step in steps[-_MOST_STEPS:]:
        source = textwrap.shorten(run.world.source(step.node), 70, placeholder=" …")
        value = run.show(step.value).text(run.convention) + (" (unsure)" if step.unsure else "")
        rows.append((f"Line {run.line(step.node)}", f"{source}  →  {value}"))
    result = f"{run.result.type} {run.result.text(run.convention)}" if run.result else "none"
    is_unsure = run.last_step and run.is_unsure(run.last_step)
    rows.append(("Result", f"{result} (unsure)" if is_unsure else result))
    if run.result and run.result.rotation:
        parts = quaternion_json(run.result.rotation)
        rows.append(
            ("Quaternion", ", ".join(f"{name} {round(part, 6) + 0.0:g}" for name, part in parts.items()))
        )
    return table([*rows, *(("Finding", f"Line {each.line}: {each.message}") for each in run.findings)])


def _diff(run: Run, number: int, repair: Repair) -> str:
    lines = difflib.ndiff(run.request.text.splitlines(), repair.code.splitlines())
    changed = (f"   {line}" for line in lines if line[0] in "+-")
    return "\n".join([textwrap.fill(f"{number}. {repair.message}", 100, subsequent_indent="   "), *changed])


def run(arguments: Namespace) -> int:
    if any("=" not in each for each in arguments.set):
        arguments.wrong_usage("--set takes NAME=TEXT")
    settings = {name.strip(): text for name, _, text in (each.partition("=") for each in arguments.set)}
    if (subject := arguments.want_for.strip()) and arguments.want is None:
        arguments.wrong_usage("--want-for needs --want")
    code = text_or_file(arguments.code, "txt|cs|cpp|cc|h|hpp|rs|js|ts|py|gd")
    result = evaluate(
        Request(code, CONVENTIONS.get(arguments.source), settings, arguments.frames, arguments.dt, subject)
    )
    report, parts = run_json(result), [_for_people(result)]
    if arguments.want is not None:
        wanted = wanted_from(arguments.want, result)
        repairs = find_repairs(result, wanted)
        report |= repairs_json(result, wanted, repairs)
        parts.append(f"Wanted for {result.subject}. {report['verdict']}")
        parts += [*(_diff(result, number, each) for number, each in enumerate(repairs, 1))]
    print(to_json(report) if arguments.json else "\n\n".join(parts))
    return 0
