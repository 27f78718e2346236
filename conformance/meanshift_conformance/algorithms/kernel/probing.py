from typing import Any


def probe(backend: Any) -> dict[str, Any]:
    return {}
