from collections import Counter

import pyarrow as pa

def count_values(array: pa.Array) -> Counter[str]: ...
