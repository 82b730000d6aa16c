"""Reads rows from JSON Lines, a JSON array or CSV, and writes them as JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from agentweir.base.errors import AgentweirError
from agentweir.events.json_values import embedded

DatasetRow = dict[str, Any]

_BETWEEN_ROWS = re.compile(r"[\s,\ufeff]*")
_HEADER_WITHIN = 20


def read_rows(path: Path, known: tuple[str, ...]) -> Iterator[tuple[str, DatasetRow]]:
    """Yields each row with its ``FILE:LINE``. The ``known`` names may be written in any case."""
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AgentweirError(f"{path}:{line}: not UTF-8: save the file as UTF-8") from None
    is_json = text.lstrip()[:1] in ("{", "[") or path.suffix.lower() in (".json", ".jsonl")
    for line, row in _json_rows(text, path) if is_json else _csv_rows(text, path, known):
        yield f"{path}:{line}", {_known_name(name, known): value for name, value in row.items()}


def as_json_lines(rows: Iterable[DatasetRow]) -> str:
    """The rows in ASCII, so that no control character or lone surrogate is printed or written."""
    return "".join(json.dumps(row) + "\n" for row in rows)


def _known_name(name: str, known: tuple[str, ...]) -> str:
    plain = re.sub(r"[\s_-]", "", name).lower()
    return next((word for word in known if word.replace("_", "") == plain), name.strip())


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, DatasetRow]]:
    text = text.rstrip()
    is_array = text.lstrip().startswith("[") and text.endswith("]")
    at, end = (text.index("[") + 1, len(text) - 1) if is_array else (0, len(text))
    decoder, line, counted = json.JSONDecoder(strict=False), 1, 0
    while (gap := _BETWEEN_ROWS.match(text, at)) and (at := gap.end()) < end:
        line, counted = line + text.count("\n", counted, at), at
        try:
            row, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
            raise AgentweirError(f"{path}:{line}: not valid JSON: {cause}") from None
        except (RecursionError, ValueError):
            raise AgentweirError(f"{path}:{line}: too deep, or a number is too long") from None
        if type(row) is not dict:
            raise AgentweirError(f"{path}:{line}: each row must be a JSON object")
        yield line, row


def _csv_rows(text: str, path: Path, known: tuple[str, ...]) -> Iterator[tuple[int, DatasetRow]]:
    lines = list(io.StringIO(text, newline=""))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    skipped, delimiter = _header(lines, path, known)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        header = [name.strip() for name in next(reader)]
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise csv.Error(f"two columns are named {twice[0]}")
        line += 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under {len(header)} columns: quote the text")
            if any(cell.strip() for cell in cells):
                yield line, _nested(header, cells, known)
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise AgentweirError(f"{path}:{line}: not valid CSV: {error}") from None


def _header(lines: list[str], path: Path, known: tuple[str, ...]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            names = {_known_name(name.strip().strip('"'), known) for name in line.split(delimiter)}
            if "id" in names and len(names) > 1:
                return number, delimiter
    raise AgentweirError(f"{path}:1: neither JSON nor CSV with columns such as id and {known[1]}")


def _nested(header: list[str], cells: list[str], known: tuple[str, ...]) -> DatasetRow:
    """One CSV row as an object, in which a column such as ``fields.note`` nests."""
    row: DatasetRow = {}
    for name, cell in zip(header, cells, strict=False):
        if not name or not cell.strip():
            continue
        first, *rest = name.split(".")
        *parents, last = _known_name(first, known), *rest
        holder = row
        for parent in parents:
            holder = holder.setdefault(parent, {})
            if type(holder) is not dict:
                raise csv.Error(f"the column {name} lies within another one that is no object")
        if last in holder:
            raise csv.Error(f"the column {name} overlaps an earlier one")
        holder[last] = embedded(cell)
    return row
