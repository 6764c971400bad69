"""Changing settings in the text of a config, and leaving every other character as it was typed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from irrflow.pipeline.scaffold import as_yaml
from irrflow.settings.config import Place, standard_key

Settings = Mapping[str, Any]
Splice = tuple[int, int, str]


def with_changes(text: str, old: Settings, new: Settings) -> str:
    """``old`` are the settings that ``text`` holds."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    root = yaml.compose(text.replace("\u00a0", " "), yaml.BaseLoader)
    if root is None:
        splices = [(len(text), len(text), _lines(new, 0, ()))]
    elif not isinstance(root, yaml.MappingNode) or root.flow_style:
        splices = [(root.start_mark.index, root.end_mark.index, _lines(new, 0, ()).rstrip("\n"))]
    else:
        splices = list(_splices(text, root, old, new, ()))
    for start, end, written in reversed(splices):
        text = text[:start] + written + text[end:]
    return text.replace("\n", line_end)


def without_aliases(text: str) -> str:
    """Write out each YAML alias, so that a change to one setting leaves the others as they are."""
    plain, loader = text.replace("\u00a0", " "), yaml.BaseLoader("")
    events = yaml.parse(plain, yaml.BaseLoader)
    spans = [(one.start_mark, one.end_mark) for one in events if isinstance(one, yaml.AliasEvent)]
    root = yaml.compose(plain, yaml.BaseLoader)
    nodes = list(_met_again(root, set())) if root else []
    for (start, end), node in zip(spans[::-1], nodes[::-1], strict=True):
        if start and end:
            text = (
                text[: start.index] + as_yaml(loader.construct_document(node)) + text[end.index :]
            )
    return text


def _met_again(node: yaml.Node, seen: set[yaml.Node]) -> Iterator[yaml.Node]:
    if node in seen:
        yield node
    else:
        seen.add(node)
        for child in _children(node):
            yield from _met_again(child, seen)


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [part for pair in node.value for part in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _splices(
    text: str, mapping: yaml.MappingNode, old: Settings, new: Settings, place: Place
) -> Iterator[Splice]:
    indent, present = mapping.value[0][0].start_mark.column, set()
    for key_node, node in mapping.value:
        key = key_node.value if key_node.value in old else standard_key(key_node.value)
        present.add(key)
        if old.get(key) == new.get(key):
            continue
        is_block = isinstance(node, yaml.MappingNode) and not node.flow_style
        # A setting that << brings in has no line that could be taken out.
        is_merged = is_block and any(own.value == "<<" for own, _ in node.value)
        loses_one = is_merged and old.get(key, {}).keys() - new.get(key, {}).keys()
        if is_block and new.get(key) and not _is_alias(key_node, node) and not loses_one:
            yield from _splices(text, node, old.get(key, {}), new[key], (*place, key))
            continue
        start, end = key_node.start_mark.index - indent, _end(text, key_node, node)
        written = _lines({key: new[key]}, indent, place) if key in new else ""
        yield start, _next_line(text, end), _with_comments(written, text, start, key_node, node)
    added = {
        key: value for key, value in new.items() if key not in present and value != old.get(key)
    }
    if added:
        end = _next_line(text, _end(text, *mapping.value[-1]))
        yield end, end, _lines(added, indent, place)


def _lines(settings: Settings, indent: int, place: Place) -> str:
    """The codebook and the sections get a line for each setting."""
    return "".join(
        f"{' ' * indent}{as_yaml(key)}:"
        + (
            "\n" + _lines(value, indent + 2, (*place, key))
            if isinstance(value, dict) and value and len(place) < 2
            else f" {as_yaml(value)}\n"
        )
        for key, value in settings.items()
    )


def _is_alias(key: yaml.Node, node: yaml.Node) -> bool:
    return node.start_mark.index < key.end_mark.index


def _end(text: str, key: yaml.Node, node: yaml.Node) -> int:
    """A block's own end mark lies beyond the comments that follow it."""
    if _is_alias(key, node):
        return key.end_mark.index
    if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
        return len(text[: node.end_mark.index].rstrip())
    last = node.value[-1]
    return _end(text, *last) if isinstance(node, yaml.MappingNode) else _end(text, key, last)


def _next_line(text: str, index: int) -> int:
    return text.index("\n", index) + 1


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    for child in _children(node):
        yield from _scalars(child)


def _with_comments(written: str, text: str, start: int, key: yaml.Node, node: yaml.Node) -> str:
    """Carry the comments among the old lines over to the new, or leave them where those were."""
    bare = list(text[: _next_line(text, _end(text, key, node))])
    for one in (key, *_scalars(node)):
        span = slice(one.start_mark.index, one.end_mark.index)
        bare[span] = "." * len(bare[span])
    comments = re.findall(r"(?<!\S)#.*", "".join(bare[start:]))
    if written and len(comments) == 1:
        return written.replace("\n", f"  {comments[0]}\n", 1)
    return "".join(f"{' ' * key.start_mark.column}{one}\n" for one in comments) + written
