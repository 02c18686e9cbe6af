"""HTML from the little Markdown that the specs use: headings, lists, paragraphs and code."""

import re
from collections.abc import Iterable, Sequence
from html import escape


def inline(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def blocks(text: str) -> str:
    return "".join(map(_block, filter(None, text.strip().split("\n\n"))))


def _block(text: str) -> str:
    if text.startswith("## "):
        return f"<h3>{inline(text[3:])}</h3>"
    if text.startswith("- "):
        items = "".join(f"<li>{inline(item)}</li>" for item in text[2:].split("\n- "))
        return f"<ul>{items}</ul>"
    return f"<p>{inline(text)}</p>"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML."""
    head = "".join(f'<th scope="col">{text}</th>' for text in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def link(anchor: str, html: str) -> str:
    return f'<a href="#{escape(anchor)}">{html}</a>'
