TAG_NAMES: list[str]
