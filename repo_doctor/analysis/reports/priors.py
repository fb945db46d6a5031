"""Signals that hold whatever the report says: fixes land in the project's own code, and where the logic is."""

import math

from repo_doctor.analysis.reports.tally import Tally
from repo_doctor.core.roles import role_of


def note_priors(tally: Tally) -> None:
    corpus = tally.corpus
    for unit, definition in tally.units.items():
        tally.note("many words", unit, math.log1p(corpus.lengths[unit]) / 4)
        if definition and definition.kind in ("function", "method"):
            doc_start, doc_end = definition.doc or (0, -1)
            documented = doc_end - doc_start + 1 if doc_start >= definition.line else 0
            tally.note(
                "long function", unit, math.log(max(definition.end_line - definition.line - documented, 0) + 1) / 3
            )
        else:
            tally.note("no function", unit, 1)
    for file in tally.files:
        path = corpus.paths[file]
        tally.note_file("large file", file, math.log1p(corpus.file_lengths[file]) / 5)
        tally.note_file("not the project's own", file, role_of(path) != "source")
        tally.note_file("not code", file, path not in tally.index.sources)
