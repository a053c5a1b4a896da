from argparse import Namespace

from gimbalscope.cli.lens_input import lens_argument
from gimbalscope.cli.parsing import Parser, table
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.lenses.camera_text import read_viewport
from gimbalscope.formats.lenses.lens_text import calibrated_reading, decode_lens


def configure(parser: Parser) -> None:
    parser.add_argument(
        "text",
        metavar="TEXT",
        help="a 4x4 projection matrix, K, fx,fy,cx,cy, a labelled focal length, or a calibration file; "
        "- is standard input",
    )
    parser.add_argument(
        "--size", metavar="WxH", help="the image's, in pixels; default: the one that the text gives"
    )
    parser.add_argument("--camera", metavar="NAME", help="which of a calibration's; default: the first")
    parser.add_argument("--json", action="store_true")


def run(arguments: Namespace) -> int:
    viewport = None if arguments.size is None else read_viewport(arguments.size, 1.0)
    size = (viewport.width, viewport.height) if viewport else None
    given = lens_argument(arguments.text, arguments.camera)
    best, *others = (
        decode_lens(given, size)
        if isinstance(given, str)
        else [calibrated_reading(given, arguments.camera, size)]
    )
    if arguments.json:
        print(to_json(best.to_json(size) | {"alternatives": [other.to_json(size) for other in others]}))
        return 0
    rows = [("Read as", best.read_as), *best.facts()]
    rows += [("Finding", finding.message) for finding in best.findings]
    print(table(rows + [("Also fits", other.read_as) for other in others]))
    return 0
