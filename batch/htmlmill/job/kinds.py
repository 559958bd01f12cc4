"""Decides what the files are whose names say nothing, such as `about` in a mirror and Hive's `000000_0`."""

import os
from itertools import groupby
from operator import attrgetter

from htmlmill.options import Options
from htmlmill.output.footer import Recipe
from htmlmill.output.shards import Shard
from htmlmill.sources.formats.files import is_page
from htmlmill.sources.kinds import MAYBE_PAGE, OTHER, by_content, by_name
from htmlmill.sources.listing.find import Listing, no_pages
from htmlmill.sources.listing.identify import heads_of, skip


def decide_kinds(listing: Listing, shards: list[Shard], options: Options) -> None:
    """Files that the output has seen as they are now are not opened again."""
    doubtful = [source for source in listing.sources.values() if source.doubtful]
    footers, key = [shard.footer for shard in shards] if doubtful else [], Recipe.of(options).key
    tables = {footer.first_name: footer.kind for footer in footers if footer.rows and not footer.of_page_files}
    seen = {
        it[:3]: footer for footer in footers if footer.of_page_files and footer.recipe.key == key for it in footer.files
    }
    # Else a README beside tables would bring the columns of page files along, and with them ids that are strings.
    is_among_tables = any(not source.is_page_file for source in listing.sources.values()) if doubtful else False
    known = {record.name for footer in footers for record in footer.files} if is_among_tables else set()
    new = []
    for source in doubtful:
        # A table known only by its first bytes stays one, or damage to them would leave its old rows in, unremarked.
        if source.name in tables:
            source.kind, source.doubtful = tables[source.name], False
        elif source.is_page_file and (footer := seen.get((source.name, source.size, source.mtime))):
            new += [source] if source.name in footer.problems else []
        elif source.is_page_file and source.walked and by_name(os.path.basename(source.location)) == MAYBE_PAGE:
            new.append(source)
    for storage, group in groupby(new, attrgetter("storage")):
        sources = list(group)
        for source, head in zip(sources, heads_of(storage, [it.location for it in sources]), strict=True):
            if isinstance(head, OSError):  # Its reader will say so.
                continue
            kind = by_content(os.path.basename(source.location), MAYBE_PAGE, head, options)
            if is_among_tables and kind == MAYBE_PAGE and not is_page(head) and source.name not in known:
                kind = OTHER
            if kind.format:
                source.kind, source.doubtful = kind.format, kind.doubtful
            else:
                del listing.sources[source.location]
                skip(listing, source.location, kind, source.base + "/")
    if not listing.sources:
        raise no_pages(listing, doubtful[0].location)
