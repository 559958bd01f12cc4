"""The sources that have rows in the output but are not among today's inputs."""

import os
from collections.abc import Iterable

from htmlmill.job.names import join
from htmlmill.output.shards import Shard
from htmlmill.sources.listing.find import Listing


def absent_sources(bases: dict[str, str], listing: Listing, shards: Iterable[Shard]) -> set[str]:
    """Their names, but for those where the listing could not look. `bases` has the folder of each stored name."""
    unseen = set(listing.unseen)
    for shard in shards:
        mounts = (join(bases[shard.footer.first_name], folder) for folder in shard.footer.mounts)
        unseen.update(folder for folder in mounts if os.path.exists(folder) and not os.path.ismount(folder))
    hidden = tuple(f"{location}/" for location in unseen)
    absent = bases.keys() - {source.name for source in listing.sources.values()}
    return {name for name in absent if not f"{join(bases[name], name)}/".startswith(hidden)}
