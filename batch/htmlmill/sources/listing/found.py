"""What the listing hands to the job."""

from collections import Counter
from dataclasses import dataclass, field

from htmlmill.sources.types import Source


@dataclass
class Listing:
    sources: dict[str, Source] = field(default_factory=dict)
    """By location, in input order."""
    parents: list[str] = field(default_factory=list)
    """For each input, the folder above everything that must be part of its files' names."""
    skipped: Counter[str] = field(default_factory=Counter)
    problems: dict[str, str] = field(default_factory=dict)
    """Locations that could not be listed, with the cause."""
    unseen: list[str] = field(default_factory=list)
    """Locations below which files may exist although none was found."""
    barren: list[str] = field(default_factory=list)
    """Inputs that hold files but no pages."""
    logged: set[str] = field(default_factory=set)
    """Folders whose own log says which files count. The rows of their other files go, even without --prune."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Locations that may hold pages and are not read, with the cause and the remedy. Some are problems as well."""

    def leave_out(self, location: str, note: str, is_failure: bool) -> None:
        self.left_out[location] = note
        self.unseen.append(location)
        if is_failure:
            self.problems[location] = note
