"""A Markdown extension that writes formulas as MathML, which needs no script and no font."""

import re
from html import unescape

from latex2mathml.converter import convert
from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)


class MathML(Extension):
    """It follows `pymdownx.arithmatex`, which finds the formulas."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.postprocessors.register(_Formulas(md), "mathml", 0)


class _Formulas(Postprocessor):
    def run(self, text: str) -> str:
        return FORMULA.sub(_render, text)


def _render(found: re.Match[str]) -> str:
    mathml = convert(unescape(found[2]), display="block" if found[1] == "div" else "inline")
    return f'<{found[1]} class="math">{mathml}</{found[1]}>'
