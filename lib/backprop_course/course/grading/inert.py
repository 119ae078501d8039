"""A submission's outputs and Markdown, made unable to act in the instructor's browser.

Formgrader puts HTML, SVG, JavaScript and Markdown into its page as they are, and that page has the rights of the
instructor's Jupyter server.
"""

import re
from collections.abc import Iterable
from html import unescape
from textwrap import fill
from typing import Any

from .kernels.limits import OUTPUTS_PER_CELL, TEXT_PER_CELL
from .kernels.protocol import CUT_SHORT
from .submitted import text

Output = dict[str, Any]

IMAGES = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
ESCAPES = re.compile(r"\x1b(\[[0-9;]*[A-Za-z])?")
PLAIN_TAGS = "p br hr em strong b i u s del sub sup code pre blockquote ul ol li dl dt dd table thead tbody tr th td"
# Every "<" in the rendered Markdown must open one of these, spelled just so: no parser could read them another way.
HARMLESS = re.compile(
    rf"</?(?:{PLAIN_TAGS.replace(' ', '|')}|h[1-6]|span|a) ?/?>"
    r'|<ol start="\d+">|<t[hd] style="text-align: ?\w+;?">'
    r'|<h[1-6] id="[^a-z"<>][^"<>]*">'  # formgrader finds its boxes by the cells' ids, which are in lower case
    r'|<span class="\w{1,3}">|<div class="highlight">|</div>'
    r'|<a href="https?://[^"<>\s]*">|<a class="anchor-link" href="#[^"<>\s]*">'
    r'|<img src="data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=%\s]*" alt="[^"<>]*" ?/?>'
)
ACTIVE_TEX = re.compile(r"\\(?:href|require|style|class|cssId|mmlToken|csname|def|let)(?![A-Za-z])")
WIDTH = 110
LONGEST_MARKDOWN = 50_000  # characters besides pictures; rendering some texts takes time that grows faster than they do


def inert_outputs(outputs: Iterable[Any], room: int) -> tuple[Output, ...]:
    """Plain text and bitmaps only, in at most about `room` characters."""
    kept: list[Output] = []
    for output in map(_inert_output, outputs):
        if output is None:
            continue
        room -= size_of([output])
        if room < 0 or len(kept) > OUTPUTS_PER_CELL:
            return (*kept, printed(CUT_SHORT))
        kept.append(output)
    return tuple(kept)


def _inert_output(output: Any) -> Output | None:
    if not isinstance(output, dict):
        return None
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    for kind in IMAGES:
        if BASE64.fullmatch(image := text(data.get(kind))):
            return {"output_type": "display_data", "data": {kind: image}, "metadata": {}}
    if shown := text(data.get("text/plain")):
        return printed(f"{_wrapped(shown[: 2 * TEXT_PER_CELL])}\n")
    return printed(text(output["text"])) if "text" in output else None


def printed(words: str) -> Output:
    if len(words) > TEXT_PER_CELL + len(CUT_SHORT) + 1:
        words = words[:TEXT_PER_CELL] + CUT_SHORT
    return {"output_type": "stream", "name": "stdout", "text": ESCAPES.sub("", words)}


def size_of(outputs: Iterable[Output]) -> int:
    return sum(len(part) for output in outputs for part in (output.get("text", ""), *output.get("data", {}).values()))


def inert_markdown(source: str, attachments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The Markdown and its pictures as they are if they render to plain formatting; otherwise the text, as text."""
    from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

    pictures = {
        text(name): {kind: text(bundle[kind])}
        for name, bundle in attachments.items()
        for kind in IMAGES
        if isinstance(bundle, dict) and BASE64.fullmatch(text(bundle.get(kind)))
    }
    if len(re.sub(r"base64,[A-Za-z0-9+/=]+", "", source)) <= LONGEST_MARKDOWN:
        try:
            html = MarkdownWithMath(renderer=IPythonRenderer(escape=False, attachments=pictures)).render(source)
        except (InvalidNotebook, RecursionError):
            html = "<"
        # MathJax reads the text of the page, in which tags have gone and entities have been decoded.
        words = HARMLESS.sub("", html)
        if "<" not in words and "</div" not in source and not ACTIVE_TEX.search(unescape(words)):
            return source, pictures
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    shown = "".join(f"\n\n![](attachment:{number})" for number in range(len(pictures)))
    return f"{fence}\n{_wrapped(source[:LONGEST_MARKDOWN])}\n{fence}{shown}", {
        str(number): each for number, each in enumerate(pictures.values())
    }


def _wrapped(words: str) -> str:
    """Formgrader does not wrap preformatted text."""
    return "\n".join(fill(line, WIDTH) if len(line) > WIDTH else line for line in words.splitlines())
