"""`htmlmill report`: what an output of `run`, `curate` or `chunk` holds."""

import json
import os
import sys

from htmlmill.errors import UsageError
from htmlmill.output.outputs import output_at
from htmlmill.report.corpus import is_result, read_contents
from htmlmill.report.layout import Table
from htmlmill.report.of_corpus import corpus_report
from htmlmill.report.of_rows import rows_report
from htmlmill.report.page import render
from htmlmill.report.plain import lines
from htmlmill.report.scan import scan
from htmlmill.report.verdict import judge
from htmlmill.storage import locate, real_location
from htmlmill.terminal import printable


def report(destination: str, *, as_json: bool, html_path: str | None) -> int:
    location = locate(destination)[1]
    real = real_location(location)
    if html_path and f"{os.path.realpath(html_path)}/".startswith(f"{real}/"):
        raise UsageError("write the report outside the output, where readers expect only Parquet files")
    if destination and is_result(destination):
        contents = read_contents(destination)
        found = corpus_report(contents)
        figures, status = vars(contents), 0
    else:
        totals = scan(output_at(destination), with_samples=bool(html_path))
        verdict, status = judge(totals), int(bool(totals.unreadable))
        figures = {"verdict": verdict.word, "reasons": verdict.reasons} | totals.as_json() if as_json else {}
        found = rows_report(totals, verdict)
    found = found._replace(parts=[part for part in found.parts if not isinstance(part, Table) or part.rows])
    if html_path:
        try:
            with open(html_path, "w", encoding="utf-8") as file:
                file.write(render(found))
        except OSError as error:
            raise UsageError(f"cannot write {html_path}: {error.strerror}") from None
    text = json.dumps(figures, indent=2) if as_json else "\n".join(map(printable, lines(found)))
    sys.stdout.buffer.write(f"{text}\n".encode())
    return status
