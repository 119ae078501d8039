"""Turn people's Markdown, TeX and Python into HTML in which their text is never more than text."""

import re
from functools import cache
from xml.etree.ElementTree import Element

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...checks import display

LONGEST = 20_000  # characters of one answer; a page is no place for a pasted data set

_LAYOUT = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign", "width"}
_CHARACTER = re.compile(r"&amp;(#x[0-9A-Fa-f]{1,6};)")


class _Renderer(mistune.HTMLRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[picture: {text}]"  # it would have to be fetched

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>"  # the page's outline is ours

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")


class _NotebookRenderer(_Renderer):
    """Jupyter strips MathML from a notebook that it does not trust, but typesets TeX itself."""

    def block_math(self, text: str) -> str:
        return f"$${escape(text)}$$"

    def inline_math(self, text: str) -> str:
        return f"${escape(text)}$"


def prose(text: str, *, remark: bool = False, for_notebook: bool = False) -> Markup:
    """Markdown with TeX. A `remark` was typed in a plain box: its line breaks count, and `W*a*2` is no emphasis."""
    return Markup(_markdown(remark, for_notebook)(_shortened(text)))


def checker_prose(text: str) -> Markup:
    return Markup(display.prose(text))


def code(source: str, coloured: bool) -> Markup:
    """Colouring is slow, so the page asks for it only where the student is sent to look."""
    source = _shortened(source)
    return Markup(highlight(source, *_highlighter())) if coloured else escape(source)


@cache
def _highlighter() -> tuple[PythonLexer, "HtmlFormatter[str]"]:
    return PythonLexer(), HtmlFormatter(nowrap=True)


@cache
def _markdown(remark: bool, for_notebook: bool) -> mistune.Markdown:
    renderer = (_NotebookRenderer if for_notebook else _Renderer)(escape=True)
    markdown = mistune.create_markdown(renderer=renderer, hard_wrap=remark, plugins=["math", "table"])
    if remark:
        markdown.inline.rules.remove("emphasis")
    return markdown


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}\n… (cut short here)"


def _mathml(tex: str, layout: str) -> str:
    try:
        return _written_out(convert_to_element(tex, display=layout))
    except Exception:  # the converter's errors share no base class, and faulty TeX is still worth reading
        return f"<code>{escape(tex)}</code>"


def _written_out(element: Element) -> str:
    """The converter's own writer would pass on the HTML in a \\text{} and the address in an \\href{}."""
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.attrib.items() if name in _LAYOUT)
    text = _CHARACTER.sub(r"&\1", str(escape(element.text or "")))
    return f"<{element.tag}{attributes}>{text}{''.join(map(_written_out, element))}</{element.tag}>"
