"""Where each id, and each library's name, is on the site, for assets/search.js."""

import json
from collections.abc import Mapping

import libraries
from clause_pages import SECTION
from markup import case_anchor

from meanshift_conformance.registry.algorithms import variants
from meanshift_conformance.running.suite import bundled_cases


def index(specification: Mapping[str, str]) -> str:
    rules = {
        section["id"]: f"{path.removesuffix('.md')}.html#{section['id']}"
        for path, text in specification.items()
        for section in SECTION.finditer(text)
    }
    cases = {c.id: f"clauses/{c.clauses[0]}.html#{case_anchor(c.id)}" for c in bundled_cases()}
    mistakes = {id: f"mistakes.html#{id}" for id in variants("mistakes")}
    named = {
        name: f"libraries/{one['id']}.html"
        for one in libraries.libraries()
        if one["package"]
        for name in (one["id"], one["name"].lower(), str(one.get("backend", one["id"])))
        if not name.endswith(".py")
    }
    return json.dumps({"Library": named, "Rule": rules, "Case": cases, "Mistake": mistakes})
