"""The generator on YAML as people type it, and on YAML that nobody should."""

import ast
import json
import re
import subprocess

import pytest

pytest.importorskip("jinja2")
from test_codegen import GOOD, entry, generate

PLAIN = """\
- name: f
  aliases: [g, h]
  signature: "Tensor (Tensor input, Bool flag=True) => F"
  method: true
  grad: {input: grad}
  doc: "Größe, 大小."
- name: k
  aliases: []
  signature: ["Tensor (Tensor input) => K"]
  method: true
  grad: {input: grad}
  doc: "Größe, 大小."
"""
FANCY = """\
---
# A comment.
- &first
  name: f  # Another.
  aliases:
    - g
    - 'h'
  signature: >
    Tensor (Tensor input,
            Bool flag = true) => F
  method: True
  grad: &identity
    input: grad
  doc: |
    Größe, 大小.
- {<<: *first, name: k, aliases: [], signature: Tensor (Tensor input) => K, grad: *identity}
"""


def outputs(directory, text):
    """Without the lines of the YAML that they name."""
    assert generate(directory, text).stderr == ""
    return {
        path.name: re.sub(r"#line \d+|yaml:\d+", "", path.read_text(encoding="utf-8"))
        for path in (directory / "out").rglob("*.*")
        if path.parent.name != "binding" or path.name != "ops.yaml.cpp"
    } | {"binding": (directory / "out/python/binding/ops.yaml.cpp").read_text(encoding="utf-8")}


@pytest.mark.parametrize("text", [PLAIN, FANCY], ids=["plain", "fancy"])
@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n")]
)
def test_every_form_gives_the_same(tmp_path, text, encoding, newline):
    expected = outputs(tmp_path, PLAIN)
    assert outputs(tmp_path, text.replace("\n", newline).encode(encoding)) == expected


@pytest.mark.parametrize(
    "text, word, hint",
    [
        (entry("Tensor (Tensor a, Bol b) => F"), "Bol", "did you mean 'Bool'?"),
        (entry("tensor (Tensor a) => F"), "tensor", "did you mean 'Tensor'?"),
        (entry(GOOD, extra="  metod: true\n"), "metod", "did you mean 'method'?"),
        (entry(GOOD, extra="  sbp: elemntwise\n"), "elemntwise", "did you mean 'elementwise'?"),
        (entry(GOOD, extra="  grad:\n    input: >\n      grad *\n      inpt\n"), "inpt", "input"),
        (entry(GOOD, extra="  grad: {input: Mul(grad, input)}\n"), "input)}", "needs quotes"),
        (entry(GOOD).replace("Does it.", "Note: this"), ": this", "in quotes"),
        (entry(GOOD).replace("Does it.", '"\\U00110000"'), "00110000", "too large"),
        (entry(GOOD).replace("Does it.", '"a \\0"'), '"a', "control character"),
        (entry("Tensor (String a='\\\\d') => F"), "\"Tensor", "a backslash is written"),
    ],
)  # fmt: skip
def test_a_caret_marks_the_mistake(tmp_path, text, word, hint):
    message, line, caret = generate(tmp_path, text).stderr.splitlines()
    assert hint in message
    assert line[caret.index("^") :].startswith(word)


def test_punctuation_stays_text(tmp_path):
    awkward = 'a "b" \'c\' """ \\n */ {{ x }} {% y %} ??/ é, (d) => \\'
    signature = f"Tensor (String s={awkward!r}) => F"
    text = f"- name: f\n  signature: {json.dumps(signature)}\n  doc: {json.dumps(awkward)}\n"
    files = outputs(tmp_path, text)

    stub = next(
        node for node in ast.parse(files["_C.pyi"]).body if getattr(node, "name", "") == "f"
    )
    assert ast.get_docstring(stub).strip() == stub.args.defaults[0].value == awkward
    assert awkward in files["ops-ops.md"].splitlines() and f"s={awkward!r}" in files["ops-ops.md"]

    comment, declaration = re.search(r"(// a .*)\n(.*)", files["ops.yaml.h"]).groups()
    default = re.search(r"s = (.*)\);", declaration)[1]
    doc = re.search(r"DefineFunction<\w+>\((.*)\)\);", files["binding"])[1]
    program = f"#include <cstdio>\n{comment}\nint main() {{ puts({default}); puts({doc}); }}"
    compile_ = ["c++", "-std=c++20", "-Wall", "-Werror", "-xc++", "-", "-o", tmp_path / "show"]
    subprocess.run(compile_, input=program.encode(), check=True)
    shown = subprocess.check_output(tmp_path / "show").decode().splitlines()
    assert shown[0] == shown[-1] == awkward


LAUGHS = "- &a0 [x, x]\n" + "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
FLAGS = ", ".join(f"Bool p{i}=False" for i in range(30))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("#" * 10**7, "at most 131072 bytes"),
        (LAUGHS, "expand to too much"),
        ("- &a {<<: *a}\n", "expand to too much"),
        ("[" * 10**5, "nested too deeply"),
        (entry(*[GOOD] * 17), "from 1 to 16 signatures"),
        (entry(f"Tensor ({FLAGS}, {FLAGS.replace('p', 'q')}) => F"), "at most 32 parameters"),
        (entry(f"Tensor (Int32 a, {FLAGS}) => F", f"Tensor (String a, {FLAGS}) => G"), "too many"),
        (entry(GOOD, extra=f"  grad: {{input: {'-' * 10**4}grad}}\n"), "at most 500 characters"),
        (entry(GOOD, extra=f"  grad: {{input: {'-' * 490}grad}}\n"), "nested too deeply"),
    ],
    ids=range(9),
)
def test_an_absurd_file_is_refused(tmp_path, text, cause):
    assert cause in generate(tmp_path, text).stderr.splitlines()[0]
