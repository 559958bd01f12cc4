"""`htmlmill report`: what an output holds, read from its rows, however many runs it took to make them."""

import json
import os
import sys

from htmlmill.errors import UsageError
from htmlmill.output.destination import Output
from htmlmill.report.page import render
from htmlmill.report.plain import lines
from htmlmill.report.scan import scan
from htmlmill.report.verdict import judge
from htmlmill.terminal import printable


def report(destination: str, *, as_json: bool, html_path: str | None) -> int:
    output = Output(destination)
    if html_path and f"{os.path.realpath(html_path)}/".startswith(f"{output.location}/"):
        raise UsageError("write the report outside the output, where readers expect only Parquet files")
    totals = scan(output, with_samples=bool(html_path))
    verdict = judge(totals)
    if html_path:
        try:
            with open(html_path, "w", encoding="utf-8") as file:
                file.write(render(totals, verdict))
        except OSError as error:
            raise UsageError(f"cannot write {html_path}: {error.strerror}") from None
    if as_json:
        text = json.dumps({"verdict": verdict.word, "reasons": verdict.reasons} | totals.as_json(), indent=2)
    else:
        text = "\n".join(map(printable, lines(totals, verdict)))
    sys.stdout.buffer.write(f"{text}\n".encode())
    return int(bool(totals.unreadable))
