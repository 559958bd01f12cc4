from typing import Any

import pyarrow as pa

def array_of(values: list[Any], kind: pa.DataType) -> pa.Array: ...
