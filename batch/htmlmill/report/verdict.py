"""Was last night good?"""

from typing import NamedTuple

from htmlmill.job.limits import FEWEST_TO_JUDGE, MOST_ERROR_PAGES, are_too_many_empty
from htmlmill.report.totals import NO_DOMAIN, Tally, Totals, commonest, sum_of
from htmlmill.terminal import counted

_MANY_UNUSABLE = 0.1
_MIN_DOMAIN_PAGES = 5
_DEAD_SHARE = 0.1
_MAX_NAMED = 5


class Verdict(NamedTuple):
    word: str
    """`good`, `doubtful` or `bad`."""
    reasons: list[str]


def judge(totals: Totals) -> Verdict:
    last = totals.last_run
    of_last_run, of_all_runs = sum_of(last.domains), sum_of(totals.domains)
    # A small run says little about itself, so the whole output is judged instead.
    is_of_run = FEWEST_TO_JUDGE <= of_last_run.fetches < of_all_runs.fetches
    domains, tally = (last.domains, of_last_run) if is_of_run else (totals.domains, of_all_runs)
    pages = f"the last run's {counted(tally.fetches, 'page')}" if is_of_run else counted(tally.fetches, "page")

    def share(count: int, what: str) -> str:
        return f"{count:,} of {pages} ({count / max(tally.fetches, 1):.0%}) {what}"

    unusable = f"{share(tally.pages - tally.usable, 'cannot be used')}: {commonest(tally.causes, _MAX_NAMED)}"
    notices = {
        f"{site or NO_DOMAIN} sent one notice in place of {counted(count, 'page')}": count
        for site, count in list(totals.placeholder_sites.items())[:_MAX_NAMED]
    }
    too_many_empty = are_too_many_empty(tally.empty, tally.fetches, last.max_empty)
    bad = {
        **dict.fromkeys(notices, sum(totals.placeholder_sites.values()) > MOST_ERROR_PAGES * tally.fetches),
        f"{counted(len(totals.unreadable), 'shard')} cannot be read": bool(totals.unreadable),
        _why_incomplete(totals): not totals.complete,
        share(tally.failed, "failed, more than --max-failed allows"): tally.failed > last.max_failed * tally.fetches,
        share(tally.empty, "are empty, more than --max-empty allows"): too_many_empty,
        unusable: tally.error_pages > MOST_ERROR_PAGES * tally.fetches,
    }
    doubts = {unusable: tally.pages - tally.usable > _MANY_UNUSABLE * tally.fetches} | _dead_domains(domains)
    doubts |= dict.fromkeys(notices, True)
    if _MIN_DOMAIN_PAGES <= of_last_run.fetches < min(FEWEST_TO_JUDGE, of_all_runs.fetches):
        few = of_last_run
        what = f"only {few.usable} of the last run's {few.pages} pages can be used: {commonest(few.causes, _MAX_NAMED)}"
        doubts[what] = few.usable + few.not_modified < few.fetches / 2
    reasons = list(dict.fromkeys(reason for reason, holds in [*bad.items(), *doubts.items()] if holds))
    if not reasons:
        what = "are usable or have not changed" if tally.not_modified else "are usable"
        return Verdict("good", [share(tally.usable + tally.not_modified, what)])
    return Verdict("bad" if any(bad.values()) else "doubtful", reasons)


def _why_incomplete(totals: Totals) -> str:
    if totals.problems:
        name, problem = next(iter(totals.problems.items()))
        more = ", and more" if len(totals.problems) > 1 else ""
        return f"the output is incomplete: {name}: {problem}{more}"
    return "the output is incomplete: the last run failed, was stopped or is still at work; its own messages say which"


def _dead_domains(domains: dict[str, Tally]) -> dict[str, bool]:
    dead = [
        (name, domain)
        for name, domain in domains.items()
        if name != NO_DOMAIN
        and domain.pages >= _MIN_DOMAIN_PAGES
        and domain.usable + domain.not_modified <= _DEAD_SHARE * domain.fetches
    ]
    dead.sort(key=lambda pair: (-pair[1].pages, pair[0]))
    lines = [
        f"{name} has {domain.usable:,} usable pages of {domain.pages:,}: {commonest(domain.causes, 2)}"
        for name, domain in dead[:_MAX_NAMED]
    ]
    if len(dead) > _MAX_NAMED:
        lines.append(f"{counted(len(dead) - _MAX_NAMED, 'more domain')} gave next to nothing")
    return dict.fromkeys(lines, True)
