"""Generated code nests deeper than Python may recurse, and every job must still answer."""

import pytest

from repo_doctor import api

DEPTH = 1200
EXPRESSIONS = {
    "calls": "g(" * DEPTH + "a" + ")" * DEPTH,
    "sum": "a" + " + a" * DEPTH,
    "chain": "a" + ".b()" * DEPTH,
    "brackets": "(" * DEPTH + "a" + ")" * DEPTH,
}
BLOCKS = "if (a) {\n" * DEPTH + "g(a); " + "} " * DEPTH + "if (a) { g(a); } else\n" * DEPTH + "{ g(a); }"
PROGRAMS = {
    "deep.py": (
        "def f(a):\n    x = {}\n    return x.y\n",
        "File \"deep.py\", line 3, in f\nAttributeError: 'NoneType' object has no attribute 'y'",
    ),
    "deep.ts": (
        "function f(a) {{\n  const x = {};\n  return x.y;\n  {blocks}\n}}\n",
        "TypeError: Cannot read properties of undefined (reading 'y')\n    at f (/app/deep.ts:3:12)",
    ),
    "deep.go": (
        "package p; func f(a T) int {{\n\tx := {}\n\treturn x.y\n}}\n",
        "panic: nil pointer dereference\n\ngoroutine 1 [running]:\np.f()\n\t/app/deep.go:3 +0x1",
    ),
    "Deep.java": (
        "class Deep {{ int f(T a) {{\n  T x = {};\n  return x.y;\n  {blocks}\n}} }}\n",
        "java.lang.NullPointerException\n\tat Deep.f(Deep.java:3)",
    ),
}


@pytest.mark.parametrize("path", PROGRAMS)
def test_every_job_answers(make_repo, path):
    program, trace = PROGRAMS[path]
    repo = make_repo({path: program.format("a", blocks="")})
    for shape, expression in EXPRESSIONS.items():
        repo.write({path: program.format(expression, blocks=BLOCKS * (shape == "calls"))})
        assert api.locate(trace, repo=repo.path).claims[0].evidence[0].path == path, shape
        assert api.explain(f"{path}:1", repo=repo.path).status == "answered", shape
        assert "did not run" not in " ".join(api.review(repo=repo.path).warnings), shape
