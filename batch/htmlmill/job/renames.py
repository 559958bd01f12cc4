"""Finds the sources whose pages the output now holds under another name."""

from collections import defaultdict
from typing import NamedTuple

from htmlmill.job.departures import Departures
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept


class _Content(NamedTuple):
    size: int
    checksum: int
    digests: tuple[str, ...]
    """One for each piece."""
    since: int
    is_sound: bool

    def equals(self, other: "_Content") -> bool:
        """Size and checksum are taken to be equal. They are all there is for a table in an object store."""
        comparable = len(self.digests) == len(other.digests) and all(self.digests + other.digests)
        return not comparable or self.digests == other.digests


def renamed_sources(kept: Kept, departures: Departures) -> set[str]:
    """A file that is gone was renamed if another file has its content.

    Two files that came in one run and always were alike are two files, and the rows of one stay when it goes.
    """
    if not departures.absent and not departures.aliases:
        return set()
    contents = _contents(kept)
    sound = {name for name, content in contents.items() if content.is_sound}
    alike = defaultdict(set)
    for name in sound - departures.absent - departures.aliases.keys():
        alike[contents[name][:2]].add(contents[name])
    renamed = {old for old, new in departures.aliases.items() if new in sound}
    for names in departures.namesakes:
        ranked = sorted((contents[it].is_sound, contents[it].since, it) for it in names if it in contents)
        renamed.update(name for *_, name in ranked[:-1])
    for name in departures.absent & contents.keys():
        was = contents[name]
        if any(it.since != was.since and it.equals(was) for it in alike.get(was[:2], ())) and departures.is_gone(name):
            renamed.add(name)
    return renamed


def _contents(kept: Kept) -> dict[str, _Content]:
    contents, tables = {}, defaultdict[str, list[Shard]](list)
    for shard, names in kept.items():
        if not shard.footer.of_page_files:
            tables[shard.footer.first_name].append(shard)
            continue
        for it in shard.footer.files:
            if it.name in names:
                is_sound = it.name not in shard.footer.problems
                contents[it.name] = _Content(it.size, it.checksum, (it.digest,), it.since, is_sound)
    for name, shards in tables.items():
        footers = sorted((shard.footer for shard in shards), key=lambda footer: footer.piece)
        records = [footer.files[0] for footer in footers]
        is_sound = len(footers) == footers[0].pieces and not any(footer.problems for footer in footers)
        digests, since = tuple(it.digest for it in records), min(it.since for it in records)
        contents[name] = _Content(records[0].size, records[0].checksum, digests, since, is_sound)
    return contents
