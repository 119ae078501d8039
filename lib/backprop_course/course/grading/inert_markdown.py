"""A submission's Markdown, made unable to act in formgrader, which puts it into its page as it is."""

import re
from html import unescape
from typing import Any

from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

from .inert_outputs import BASE64, IMAGES, wrapped
from .submitted import text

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
LONGEST_MARKDOWN = 50_000  # characters besides pictures; rendering some texts takes time that grows faster than they do


def inert_markdown(source: str, attachments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The Markdown and its pictures as they are if they render to plain formatting; otherwise the text, as text."""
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
    return f"{fence}\n{wrapped(source[:LONGEST_MARKDOWN])}\n{fence}{shown}", {
        str(number): each for number, each in enumerate(pictures.values())
    }
