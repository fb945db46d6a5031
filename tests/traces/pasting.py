"""The ways in which logs, terminals and people change a trace on its way to us."""

import html
import json
import re
import textwrap


def each_line(template):
    def prefixed(text):
        lines = ["starting", *text.splitlines(), "stopped"]
        return "\n".join(
            template.format(n=n, id=f"{n * 7919 + 0xA0B1C2:08x}") + line for n, line in enumerate(lines, 95)
        )

    return prefixed


def interleaved(text):
    lines = []
    for number, line in enumerate(text.splitlines()):
        lines += [f"api-1     | {line}", f"postgres-1 | LOG:  checkpoint {number} complete"][: 1 + (number % 3 == 1)]
    return "\n".join(lines)


def hard_wrapped(width):
    return lambda text: "\n".join(
        line[start : start + width] for line in text.splitlines() for start in range(0, len(line) or 1, width)
    )


def json_log(text):
    return json.dumps({"ts": 1.5, "caller": "log/setup.go:12", "msg": "request failed", "stack": text})


def docker_json(text):
    return "\n".join(json.dumps({"log": f"{line}\n", "stream": "stderr"}) for line in text.splitlines())


def windows(text):
    def moved(found):
        return "C:\\Users\\First Last\\code" + found[0].replace("/", "\\")

    return re.sub(r"(?<![\w/.:])/(?:app|srv|src|var|build|go|usr/src)/[\w./-]+", moved, text).replace("\n", "\r\n")


WAYS = {
    "actions": each_line("2026-03-09T14:21:07.1{n:06}Z "),
    "kubernetes": each_line("2026-03-09T14:21:07.{n}Z stderr F "),
    "stern": each_line("shop-7d9f8b6c5-x2k4q shop "),
    "buildkit": each_line("#12 4.{n} "),
    "jenkins": each_line("[2026-03-09T14:21:07.{n}Z] "),
    "logcat": each_line("03-09 14:21:07.{n:03}  4120  4120 E AndroidRuntime: "),
    "old logcat": each_line("E/AndroidRuntime( 4120): "),
    "lambda": each_line("2026-03-09T14:21:07.{n}Z\t{id}\tERROR\t"),
    "logger with its own place": each_line("14:21:07,{n} [worker.py:88] ERROR - "),
    "apache": each_line("[Mon Mar 09 14:21:07.{n} 2026] [wsgi:error] [pid 71] [remote 10.0.0.7:5{n}] "),
    "maven": each_line("[ERROR] "),
    "turbo": each_line("web:test: "),
    "line numbers": each_line("{n:>5}  "),
    "grep": each_line("app.log:{n}:"),
    "quoted": each_line("> "),
    "quoted twice": each_line("> > "),
    "commented": each_line("# "),
    "interleaved": interleaved,
    "first line only": lambda text: "2026-03-09 14:21:07 ERROR [main] " + text.lstrip("\n"),
    "fenced": lambda text: f"It fails:\n\n```\n{text}```\nAny idea?",
    "indented": lambda text: textwrap.indent(text, "    "),
    "unindented": lambda text: "\n".join(line.strip() for line in text.splitlines()),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "tabs as spaces": lambda text: text.replace("\t", "    "),
    "no-break spaces": lambda text: text.replace("  ", "\xa0 "),
    "lone CR": lambda text: text.replace("\n", "\r"),
    "coloured": lambda text: "\n".join(f"\x1b[31;1m{line}\x1b[0m\x1b[K" for line in text.splitlines()),
    "colours printed": lambda text: "\n".join(f"^[[31m{line}^[[0m" for line in text.splitlines()),
    "html": lambda text: html.escape(text).replace("\n", "<br>"),
    "collapsed": lambda text: " ".join(text.split()),
    "joined": lambda text: text.replace("\n", " "),
    "rsyslog": lambda text: "Mar  9 14:21:07 host app: " + text.replace("\n", "#012").replace("\t", "#011"),
    "wrapped at 60": hard_wrapped(60),
    "wrapped at 80": hard_wrapped(80),
    "wrapped log": lambda text: hard_wrapped(80)(each_line("2026-03-09T14:21:07.{n}+00:00 app[web.1]: ")(text)),
    "wrapped wide log": lambda text: hard_wrapped(100)(each_line("Mar 09 14:21:07 node02 app[2291]: ")(text)),
    "word-wrapped": lambda text: "\n".join(
        textwrap.fill(line, 72, break_long_words=False, break_on_hyphens=False) for line in text.splitlines()
    ),
    "json": json_log,
    "json twice": lambda text: docker_json(json_log(text)),
    "json behind a prefix": lambda text: each_line("web-1  | ")(json_log(text)),
    "json cut off": lambda text: json_log(text)[:-2],
    "json pretty": lambda text: json.dumps({"error": {"stack": text.splitlines()}}, indent=2),
    "json a line": docker_json,
    "logfmt": lambda text: f"level=error msg=failed stack={json.dumps(text)}",
    "repr": repr,
    "windows": windows,
    "windows json": lambda text: json_log(windows(text)),
    "windows collapsed": lambda text: " ".join(windows(text).split()),
    "windows log": lambda text: each_line("2026-03-09T14:21:07.1{n:06}Z ")(windows(text)),
}
