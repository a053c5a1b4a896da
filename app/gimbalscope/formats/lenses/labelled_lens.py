"""Finds K and the distortion among other numbers: by their names, or by the shape of K."""

import re
from typing import NamedTuple

from gimbalscope.core import Finding, Refused
from gimbalscope.core.cameras.distortion import FISHEYE_NAMES, STANDARD_NAMES
from gimbalscope.formats.lenses.calibration.lens_models import unknown_model
from gimbalscope.formats.lenses.image_size import unused_numbers
from gimbalscope.formats.lenses.tool_prints import LONGEST, NUMBER, numbers_in, realsense_doubt
from gimbalscope.formats.text.reader import read_numbers

_VALUE = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\d.]|,\d+(?![\d.]*\s*[:=]))"
_OTHER_MODELS = r"(?i)(?<![a-z])(?:omni|eucm|double.sphere|mei|scaramuzza|f.?theta)\b"
_REALSENSE_MODELS = r"(?i)(?:inverse|modified).brown.conrady"
_STANDARD_MODELS = r"(?i)radtan|plumb.bob|brown|radial.tangential|\bp_?[12]\b|fisheye"
_DISTORTION = (
    r"(?:D|coeffs|(?:camera_?|left_?)?(?<!radial )(?<!tangential )dist(?:ortion)?"
    r"(?:[ _]?(?:co-?ef[a-z]*|param[a-z]*|matrix|vector))?)(?:_?[01l]|_left)?"
)
_DISTORTION_COUNTS = (4, 5, 8, 12, 14)
_INTRINSICS = {"fx": "f_?x|fl_x", "fy": "f_?y|fl_y", "cx": "c_?x|ppx", "cy": "c_?y|ppy"}
_DATA = r"(?:[^\[]{0,99}?data[\"']?:)?"
_WRAPPER = r"(?:(?:np\.|numpy\.|torch\.)?(?:array|matrix|tensor|float32|float64)\()"
# Lists are taken up to the bracket that closes them, and bare numbers up to the end of their line.
_ARRAY = (
    r"\[(?:[^\[\]a-df-z]|\[[^\[\]a-df-z]*+\])*+\]"
    rf"|\((?:\s*+{NUMBER}[\s,]*+){{4,}}+\)|(?:{NUMBER}[ \t,]*+){{4,}}+(?![^\n])"
)
_UNDISTORTED = r"(?i)(?:new|optimal|rectified|undistorted)\D*$"
_SAYS_INTRINSICS = r"(?i)camera_?intrinsic|intrinsic[ _]?(?:matrix|calibration)"
_FREE_NUMBER = re.compile(rf"(?<![\w.]){NUMBER}(?=f?(?!\w))")


class LabelledLens(NamedTuple):
    k: list[float]  # 9 numbers, as written
    distortion: list[float]
    findings: list[Finding]
    may_be_fisheye: bool = False  # four coefficients, and no model
    is_column: bool = False  # they are written one to a row


def is_fisheye(text: str) -> bool:
    """It says so, and not as in `fisheye_model: 0`."""
    return bool(re.search(r"(?i)(?:fisheye|equidistant|kannala)\w*+(?![\"']?\s*[:=>]\s*(?:0|false)\b)", text))


def _has_shape_of_k(numbers: list[float]) -> bool:
    fx, skew, cx, below, fy, cy, *last_row = numbers
    if last_row[0]:  # transposed
        skew, below, cx, cy, last_row = below, skew, last_row[0], last_row[1], [cx, cy, last_row[2]]
    return last_row == [0, 0, 1] and not below and min(fx, fy) > 20 + abs(skew) and min(cx, cy) > 1


class _Text:
    """What has been read is blanked out, so that the rest can be named."""

    def __init__(self, text: str) -> None:
        self.rest = text
        self.last_list = ""
        self._end_of_k = 0

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + "," * (end - start) + self.rest[end:]

    def named(self, names: str) -> float | None:
        found = re.search(rf"(?i)(?<![a-z])(?:{names})(?:[\"']?\s*[:=]\s*|[ \t]+)({_VALUE})", self.rest)
        if not found:
            return None
        self.blank(*found.span())
        return float(found[1])

    def _list(self, found: re.Match[str] | None, counts: tuple[int, ...], what: str) -> list[float]:
        if not found:
            return []
        try:
            numbers = read_numbers(found["list"], counts, what)
        except Refused as refusal:
            raise Refused("lens", str(refusal)) from None
        self.blank(*found.span())
        self.last_list = found["list"]
        return numbers

    def labelled_k(self) -> list[float]:
        """Also one that is faulty, so that its fault can be named."""
        found = re.search(
            rf"(?i)(?<!\w)(K|camera[ _]?matrix|intrinsics?(?:[ _]?matrix)?)[\"']?\s*[:=]{_DATA}"
            rf"\s*+{_WRAPPER}?(?P<list>\[[^a-df-z]*\])",
            self.rest,
        )
        count = len(numbers_in(found["list"])) if found else 0
        if found and count == 4 and found[1].lower().startswith("intrinsic"):
            fx, fy, cx, cy = self._list(found, (4,), found[1])
            return [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
        return [] if count in (12, 16) else self._list(found, (9,), "camera matrix K")  # those are transforms

    def distortion(self) -> list[float]:
        pattern = (
            rf"(?i)(?<!\w)(?:{_DISTORTION})(?: ?\([a-z][\w, ]{{0,40}}\))?[\"']?"
            rf"(?:\s*[:=]{_DATA}|(?=\s))\s*+{_WRAPPER}?(?P<list>{_ARRAY})"
        )
        return self._list(re.search(pattern, self.rest), _DISTORTION_COUNTS, "distortion")

    def shaped_k(self) -> list[float]:
        """The first nine numbers in a row that are a K in pixels. That of an undistorted image comes last."""
        found = list(_FREE_NUMBER.finditer(self.rest))
        values, candidates = [float(each[0]) for each in found], []
        for first in range(len(found) - 8):
            start, end = found[first].start(), found[first + 8].end()
            k = values[first : first + 9]
            if _has_shape_of_k(k) and not re.search("[a-dg-zA-DG-Z]{2}", self.rest[start:end]):
                is_undistorted = bool(re.search(_UNDISTORTED, self.rest[max(start - 50, 0) : start]))
                candidates.append((is_undistorted, start, end, k))
        if not candidates:
            return []
        _, start, self._end_of_k, k = min(candidates)
        self.blank(start, self._end_of_k)
        return k

    def named_coefficients(self, *, fisheye: bool) -> list[float]:
        """Such as k1=…; or else a list that is labelled as the distortion."""
        named = [self.named(name) or 0.0 for name in (FISHEYE_NAMES if fisheye else STANDARD_NAMES[:12])]
        if fisheye and (self.named("p1") or self.named("p2")):
            raise Refused("lens", "A fisheye lens with p1 or p2 is not supported: cv::fisheye has k1 to k4.")
        if not any(named):
            return self.distortion() or (named if fisheye else [])
        return named if any(named[8:]) else named[:8]

    def distortion_after_k(self) -> list[float]:
        """Without a name, as `print(mtx, dist)` gives it."""
        pattern = re.compile(rf"(?i)(?:[\s,;)\]]|{_WRAPPER})*+(?P<list>{_ARRAY})")
        found = pattern.match(self.rest, self._end_of_k)
        numbers = numbers_in(found["list"]) if found else []
        is_plausible = len(numbers) in _DISTORTION_COUNTS and max(map(abs, numbers[2:4])) < 1
        return self._list(found, _DISTORTION_COUNTS, "distortion") if is_plausible else []


def _by_names(text: _Text, *, fisheye: bool) -> tuple[list[float], list[float]] | None:
    parts = {name: text.named(pattern) for name, pattern in _INTRINSICS.items()}
    if sum(part is not None for part in parts.values()) < 2:
        return None
    if missing := [name for name, part in parts.items() if part is None]:
        raise Refused("lens", f"The text names some of fx, fy, cx and cy, but not {' or '.join(missing)}.")
    fx, fy, cx, cy = (part or 0.0 for part in parts.values())
    k = [fx, text.named("skew") or 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
    return k, text.named_coefficients(fisheye=fisheye)


def _by_matrix(text: _Text, *, fisheye: bool) -> tuple[list[float], list[float]] | None:
    if not (k := text.shaped_k()):
        return (k, text.distortion()) if (k := text.labelled_k()) else None
    distortion = text.distortion() or text.distortion_after_k()
    if not distortion and re.search(rf"\bk1[\"']?\s*[:=]\s*{NUMBER}", text.rest):  # K1 is another camera's
        distortion = text.named_coefficients(fisheye=fisheye)
    return k, distortion


def find_lens(whole: str) -> LabelledLens | None:
    """None if the text holds no K that can be told from its other numbers."""
    whole = whole[:LONGEST].replace("\N{MINUS SIGN}", "-")
    fisheye = is_fisheye(whole)
    # A lone fx beside K is not what was read, so each way starts from the whole text.
    found = _by_names(text := _Text(whole), fisheye=fisheye) or _by_matrix(
        text := _Text(whole), fisheye=fisheye
    )
    if not found:
        is_plain = len(_FREE_NUMBER.findall(whole)) in (4, 9, 12, 13, 14, 16)
        if re.search(_SAYS_INTRINSICS, whole) and not (is_plain or re.search("(?i)focal|fov", whole)):
            raise Refused(
                "lens", "No K was found in these intrinsics. Paste the 3×3 matrix, or fx, fy, cx and cy."
            )
        return None
    k, distortion = found
    if other := re.search(_OTHER_MODELS, whole):
        raise Refused("lens", str(unknown_model("this lens", other[0])))
    if fisheye and not any(distortion[4:]):
        distortion = distortion[:4]
    elif not any(distortion[5:]):
        distortion = distortion[:5] if any(distortion) else []
    findings = unused_numbers(text.rest)
    if distortion and k[0] and k[4] and (model := re.search(_REALSENSE_MODELS, whole)):
        findings.insert(0, realsense_doubt(model[0], (k[0], k[4], k[2], k[5]), distortion))
    is_open = len(distortion) == 4 and not fisheye and not re.search(_STANDARD_MODELS, whole)
    return LabelledLens(k, distortion, findings, is_open, len(re.findall(r"[\];]", text.last_list)) >= 4)
