import pytest
from hypothesis import given
from hypothesis import strategies as st

from gimbalscope.formats.display.wrapping import with_calls_joined, wrapped_code


@pytest.mark.parametrize(
    ("width", "lines"),
    [
        (60, ["Inverse(b) * Slerp(pose, target, Min(speed * dt, 1.0))"]),
        (45, ["Inverse(b)", "* Slerp(pose, target, Min(speed * dt, 1.0))"]),
        (26, ["Inverse(b)", "* Slerp(", "  pose, target,", "  Min(speed * dt, 1.0))"]),
    ],
)
def test_code_breaks_between_terms_before_it_breaks_a_call(width, lines):
    assert wrapped_code("Inverse(b) * Slerp(pose, target, Min(speed * dt, 1.0))", width).split("\n") == lines


@given(st.text("ab (),*+.[];", max_size=60), st.integers(1, 30))
def test_only_white_space_changes(code, width):
    assert "".join(wrapped_code(code, width).split()) == "".join(code.split())


def test_a_call_that_fits_on_a_line_is_held_together():
    code = "a = new Turn(1, 2) * f(g(3, 4), h(5, 6));"
    joined = with_calls_joined(code, 16)
    assert joined.replace("\u00a0", "~") == "a = new~Turn(1,~2) * f(g(3,~4), h(5,~6));"
