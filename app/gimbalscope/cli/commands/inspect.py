from argparse import Namespace
from pathlib import Path

from gimbalscope.cli.parsing import Parser, table
from gimbalscope.formats.models import read_model
from gimbalscope.formats.models.report import model_facts, model_json
from gimbalscope.formats.report import to_json


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a glTF, OBJ or STL model")
    parser.add_argument("--json", action="store_true")


def run(arguments: Namespace) -> int:
    asset = read_model(arguments.file)
    print(to_json(model_json(asset)) if arguments.json else table(model_facts(asset)))
    return 0
