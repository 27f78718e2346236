"""The clauses on how an estimator is called, which are the same for every one."""


def clauses(prefix: str) -> dict[str, dict[str, str]]:
    """By specification page, for the algorithm whose ids start with `prefix`."""
    rules = {
        "CONTAINERS": "a table gives the same answer in any container or layout, or is refused",
        "STATE": "an estimator's results outlast other estimators' calls, and reuse of its data",
    }
    return {"calling": {f"{prefix}-{name}": rule for name, rule in rules.items()}}


def since(prefix: str) -> dict[str, str]:
    return dict.fromkeys(clauses(prefix)["calling"], "1.1")
