"""Turns the inputs as the user spelled them into a list of files."""

import os
from collections.abc import Callable
from functools import cache

from htmlmill.errors import UsageError
from htmlmill.options import Options
from htmlmill.sources.addresses import assign_urls
from htmlmill.sources.folders import is_part_of_saved_page, is_partition
from htmlmill.sources.listing.globs import excluder, expand
from htmlmill.sources.listing.identify import Listing as Listing
from htmlmill.sources.listing.identify import identify
from htmlmill.sources.listing.lakes import Lakes
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.types import label
from htmlmill.storage import Entry, Storage, cause, locate
from htmlmill.urls.mirrors import host_of


def find_sources(inputs: list[str], output: frozenset[str], options: Options) -> Listing:
    """Lists the files of all inputs, each once, leaving out the job's own output."""
    if not inputs or not all(inputs):
        raise UsageError("an input is missing; name a file or a folder")
    finder = _Finder(output, options)
    listing = finder.listing
    for spelling in inputs:
        storage, location = locate(spelling)
        if any(f"{location}/".startswith(f"{place}/") for place in output):
            raise UsageError(f"{location} is both input and output; choose another output")
        try:
            finder.add(storage, location)
        except OSError as error:
            raise UsageError(f"cannot read {location}: {cause(error)}") from None
    if len(listing.barren) == len(inputs):  # Some inputs may lack pages, as in `run mirror/*`.
        raise no_pages(listing, listing.barren[0])
    finder.drop_repeats()
    finder.lakes.date_copies()
    if not options.prune:  # Without --prune, only the files that a log has dropped lose their rows.
        listing.unseen += finder.lakes.unlisted_files()
    if options.base_url:
        assign_urls(listing.sources.values(), finder.folders, options.base_url)
    return listing


def no_pages(listing: Listing, location: str) -> UsageError:
    for place, note in listing.left_out.items():
        return UsageError(f"cannot read {label(place)}: {note}")
    if listing.skipped["excluded"]:
        return UsageError(f"no pages in {location}, apart from what --exclude leaves out")
    titles = ", ".join(format.title for format in FORMATS.values())
    return UsageError(f"no pages in {location}; htmlmill reads {titles}")


class _Finder:
    def __init__(self, output: frozenset[str], options: Options) -> None:
        self._output, self._options, self.listing = output, options, Listing()
        self.lakes, self.folders = Lakes(self.listing), set[str]()
        self._links, self._excluded = set[str](), set[str]()

    def add(self, storage: Storage, location: str) -> None:
        listing = self.listing
        top, entries, named = expand(storage, location, self._output)
        # An input without pages may be a mount point with nothing mounted. It never means that its pages have gone.
        if not entries:
            raise no_pages(Listing(), location)
        is_excluded = excluder(self._options.exclude, top)
        folder = os.path.dirname(top) if named else top
        entries = self.lakes.live_entries(storage, folder, entries, top == location and not named, is_excluded)
        entries = self._without(entries, is_excluded)
        found, has_pages = identify(listing, storage, entries, top, named, self._options)
        self._links.update(entry.location for entry in entries if entry.kind == "link")
        for source in found:
            listing.sources.setdefault(source.location, source).walked &= not named
        if not found and location in listing.problems and location not in listing.left_out:
            raise UsageError(f"cannot read {location}: {listing.problems[location]}")
        if not has_pages:
            is_logged = f"{top}/".startswith(tuple(f"{root}/" for root in listing.logged))
            if not is_logged:
                listing.unseen.append(top)
            if all(source.is_page_file for source in found):  # What is wrong with a table is for the job to say.
                listing.barren.append(location)
        if not named:
            self.folders.add(top)
        parent = os.path.dirname(top)
        if named and found and found[0].is_page_file and host_of(os.path.basename(parent)):
            parent = os.path.dirname(parent)
        while is_partition(os.path.basename(parent)):
            parent = os.path.dirname(parent)
        listing.parents.append(parent if "://" in parent or "://" not in top else top)

    def _without(self, entries: list[Entry], is_excluded: Callable[[str], bool]) -> list[Entry]:
        if not self._options.exclude:
            return entries
        excluded = {entry.location for entry in entries if is_excluded(entry.location)}
        if new := excluded - self._excluded:
            self.listing.skipped["excluded"] += len(new)
            self._excluded |= new
        return [entry for entry in entries if entry.location not in excluded]

    def drop_repeats(self) -> None:
        """Leaves out the frames of saved pages, and files that are reached twice."""
        sources, skipped = self.listing.sources, self.listing.skipped
        pages = sources.keys() | self._excluded if self._excluded else sources
        parts = [path for path in sources if is_part_of_saved_page(path, pages) and sources[path].walked]
        for location in parts:
            if sources[location].is_page_file or sources[location].doubtful:
                del sources[location]
                skipped["part of a saved page"] += 1
        targets = set[str]()
        for location, target in _aliases(self.listing, self._links):
            if target in sources or target in targets:
                del sources[location]
                skipped["link to another input"] += 1
            targets.add(target)


def _aliases(listing: Listing, links: set[str]) -> list[tuple[str, str]]:
    """The files that are links or lie below one, each with its real path. A folder is resolved once."""
    real_folder, aliases = cache(os.path.realpath), []
    for location in listing.sources:
        folder, _, name = location.rpartition("/")
        if location in links:
            aliases.append((location, os.path.realpath(location)))
        elif folder.startswith("/") and real_folder(folder) != folder:
            aliases.append((location, os.path.join(real_folder(folder), name)))
    return aliases
