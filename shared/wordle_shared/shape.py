"""The base of every JSON object that the server sends or stores."""

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict


@with_config(ConfigDict(use_attribute_docstrings=True))
class Shape(TypedDict):
    """A plain dict at run time, checked by mypy, and described by pydantic in the specs."""
