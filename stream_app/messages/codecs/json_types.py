"""Gives the values of Avro, numpy and pandas the types that JSON has."""

import math
from base64 import b64encode
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.codecs import exact_json

_MISSING_IN_PANDAS = ("NAType", "NaTType")


def to_json_types(value: Any, room: int = exact_json.MAX_DEPTH) -> Any:
    """NaN becomes null, and times become ISO 8601. No other library is imported for its types."""
    if value is None or type(value) in (str, int, bool):
        return value
    if type(value).__name__ in _MISSING_IN_PANDAS:
        return None
    if hasattr(value, "tolist"):
        # In nanoseconds, which pandas uses, numpy would give a time as a bare integer.
        is_time = getattr(getattr(value, "dtype", None), "kind", "") == "M"
        return to_json_types((value.astype("M8[us]") if is_time else value).tolist(), room)
    if isinstance(value, Mapping | list | tuple):
        if not room:
            raise DocumentError("too_large", f"nested more than {exact_json.MAX_DEPTH} levels deep")
        if isinstance(value, Mapping):
            return {str(key): to_json_types(item, room - 1) for key, item in value.items()}
        return [to_json_types(item, room - 1) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Decimal):
        return exact_json.loads(str(value)) if value.is_finite() else None
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return b64encode(value).decode()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return str(value) if type(value).__name__ == "UUID" else value
