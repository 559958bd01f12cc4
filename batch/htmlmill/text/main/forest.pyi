from collections.abc import Iterable, Sequence

LEAF_UNIT: int

class Forest:
    def __init__(self, trees: Iterable[Sequence[Sequence[int]]]) -> None: ...
