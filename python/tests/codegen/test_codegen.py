"""The generator, run as the build runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("jinja2")
ROOT = Path(__file__).parents[3]


def generate(directory, text):
    (directory / "ops.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    command = [
        sys.executable,
        "-B",
        "-m",
        "functional.codegen",
        directory / "ops.yaml",
        "--output",
        directory / "out",
    ]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def entry(*signatures, name="f", extra=""):
    listed = "".join(f'    - "{signature}"\n' for signature in signatures)
    grad = "" if "grad:" in extra else "  grad: none\n"
    return f"- name: {name}\n  doc: Does it.\n  signature:\n{listed}{extra}{grad}"


GOOD = "Tensor (Tensor input) => F"


@pytest.mark.parametrize(
    "text, line, cause",
    [
        (entry("Tensor (Tenser input) => F"), 4, "unknown type 'Tenser'"),
        (entry("Float (Tensor input) => F"), 4, "unknown result type 'Float'"),
        (entry("Tensor (Tensor input)"), 4, "expected a signature"),
        (entry(GOOD, extra="  metod: true\n"), 5, "unknown key 'metod'"),
        (entry(GOOD, extra="  doc: Again.\n"), 5, "duplicate key 'doc'"),
        (entry(GOOD, extra="  method: maybe\n"), 5, "expected true or false"),
        (entry(GOOD, extra="  unary: to_flaot\n"), 5, "did you mean 'to_float'?"),
        (entry("Tensor (Tensor a, Bool b) => F", extra="  unary: rounding\n"), 5, "one signature"),
        (entry(GOOD, extra="  parameters: {inptu: It.}\n"), 5, "did you mean 'input'?"),
        (
            entry(GOOD, extra="  fused_grad: {input: grad}\n  grad: none\n"),
            5,
            "needs formulas in 'grad'",
        ),
        (entry(GOOD, extra="  grad:\n    input, input: grad\n"), 6, "has two formulas"),
        (entry(GOOD, extra="  grad:\n    input, inptu: grad\n"), 6, "did you mean 'input'?"),
        (entry(GOOD, extra="  raises: never\n"), 5, "lines like 'name: text'"),
        (entry(GOOD, extra="  views: x\n"), 4, "'views' names 'x'"),
        (entry("Bool (Tensor input) => F", extra="  in_place: true\n"), 4, "needs a Tensor first"),
        (entry(GOOD, extra="  in_place: true\n  views: input\n"), 1, "goes with none of"),
        (
            entry(GOOD, extra="  in_place: true\n") + entry("Tensor () => G", name="f_"),
            7,
            "name 'f_'",
        ),
        (entry(GOOD) + entry("Tensor () => G"), 6, "duplicate name 'f'"),
        (entry(GOOD) + entry(GOOD, name="g"), 9, "duplicate functor 'F'"),
        ("- name: f\n  doc: Does it.\n", 1, "missing key 'signature'"),
        (entry(GOOD, extra="# grad:"), 1, "says nothing about its gradient"),
        (entry(GOOD, extra="  grad: compsite\n"), 5, "did you mean 'composite'?"),
        (entry(GOOD, extra="  grad: {inptu: grad}\n"), 5, "did you mean 'input'?"),
        (
            entry("Tensor (Tensor a, Tensor b) => F", extra="  grad: {a: grad}\n"),
            5,
            "gradient of 'b'",
        ),
        (entry(GOOD, extra="  grad: {input: grad * x}\n"), 5, "unknown name 'x'"),
        (entry(GOOD, extra="  grad: {input: grad *}\n"), 5, "cannot read the expression"),
        (entry(GOOD, extra="  grad: {input: 'grad[1]'}\n"), 5, "has plain grad"),
        (entry(GOOD, extra="  grad: [none, none]\n"), 5, "one item for each of 1"),
        (entry(GOOD, extra="  sbp: along(dim)\n"), 5, "unknown name 'dim'"),
        (
            entry("Tensor (Tensor x, Scalar p) => F", extra="  grad: {x: grad * (p - 1)}\n"),
            5,
            "'p - 1' may hold no tensor",
        ),
        (
            entry("Tensor (Tensor x, Double p=None) => F", extra="  grad: {x: grad * p}\n"),
            5,
            "'p' may be None",
        ),
        (
            entry("Tensor (Tensor grad) => F", extra="  grad: {grad: grad}\n"),
            4,
            "a parameter 'grad'",
        ),
        ("- name: f\n\tdoc: x\n", 2, "bad YAML"),
        (b"- name: f\n  doc: caf\xe9\n", 2, "UTF-8"),
        (entry("Tensor (Bool a, Int32 a) => F"), 4, "duplicate parameter 'a'"),
        (entry("Tensor (Int32 dim, Int32 axis) => F"), 4, "duplicate parameter 'axis'"),
        (entry("Tensor (Bool a=1) => F"), 4, "default of 'a' must be a bool"),
        (entry("Tensor (Int32 a=1.5) => F"), 4, "default of 'a' must be an int"),
        (entry("Tensor (Int32 a=4294967296) => F"), 4, "default of 'a' must be an int"),
        (entry("Tensor (Int32List a=1) => F"), 4, "must be a sequence of ints"),
        (entry("Tensor (Int32 a=1, Int32 b) => F"), 4, "'b' has no default"),
        (
            entry("Tensor (Int32 a) => F", extra="  method: true\n"),
            4,
            "first parameter must be a Tensor",
        ),
        (
            entry("Tensor (Int32 a) => F", "Tensor (Int32List[1] b) => G"),
            5,
            "f(1) matches both G and F",
        ),
        (entry("Tensor (Int32 a) => F", "Tensor (Double a) => G"), 5, "f(1) matches both"),
        (entry("Tensor () => F", "Tensor (Bool a=False) => G"), 5, "f() matches both"),
        (
            entry("Tensor (Shape... a) => F", "Tensor (Int32 a, Int32 b) => G"),
            5,
            "f(1, 1) matches both",
        ),
        (
            entry("Tensor (Int32 a, Bool b) => F", "Tensor (Bool b, Int32 a) => G"),
            5,
            "f(a=1, b=True) matches",
        ),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_cause(tmp_path, text, line, cause):
    result = generate(tmp_path, text)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{tmp_path / 'ops.yaml'}:{line}: error: ")
    assert cause in result.stderr


def test_an_int_and_a_list_are_orthogonal(tmp_path):
    assert (
        generate(tmp_path, entry("Tensor (Int32 a) => F", "Tensor (Int32List a) => G")).stderr == ""
    )


def test_an_edit_rewrites_only_what_it_changes(tmp_path):
    def times():
        return {path.name: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*.*")}

    generate(tmp_path, entry(GOOD))
    before = times()
    generate(tmp_path, entry("Tensor (Tensor x) => F"))
    unchanged = {name for name, time in times().items() if before[name] == time}
    assert unchanged == {"functional.h", "kinds.h", "catalog.cpp", "__init__.py", "index.md"}
