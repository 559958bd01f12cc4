"""What the footers say about the last run that converted pages."""

from collections.abc import Collection
from datetime import UTC, datetime

from htmlmill.output.shards import Shard
from htmlmill.output.upgrades import converted_at
from htmlmill.report.totals import LastRun

_PARTS_SECONDS = 12 * 3600  # The parts of one split job have serials of their own, but are not a night apart.


def shards_of_last_run(shards: Collection[Shard]) -> set[Shard]:
    newest = max(shards, key=lambda shard: shard.footer.serial).footer
    if newest.run.get("parts", 1) == 1:
        return {shard for shard in shards if shard.footer.serial == newest.serial}
    earliest, serial = newest.run["converted"] - _PARTS_SECONDS, newest.serial - newest.run["parts"]
    return {
        shard for shard in shards if shard.footer.run.get("converted", 0) > earliest and shard.footer.serial > serial
    }


def last_run(shards: Collection[Shard], file_time: int) -> LastRun:
    """Sums up the shards of one run. `file_time` is that of their newest file, in seconds."""
    facts = [shard.footer.run for shard in shards]
    seconds = max(converted_at(shard.footer, file_time) for shard in shards)
    last = LastRun(
        time=datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC"),
        release=next(iter(shards)).footer.recipe.version,
        converted=sum(shard.footer.rows for shard in shards),
    )
    if all(facts):
        last.added, last.replaced = (int(sum(run[name] for run in facts)) for name in ("added", "changed"))
        last.max_failed, last.max_empty = facts[0]["max_failed"], facts[0]["max_empty"]
    return last
