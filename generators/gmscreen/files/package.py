"""The zip file of a workbook: the one place where it is opened, read, patched and written.

Office calls the zip a package, and the files in it parts. Patching the parts keeps the stored values and
the charts, which openpyxl drops when it loads and saves a workbook.
"""

from __future__ import annotations

import posixpath
import struct
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from gmscreen import limits
from gmscreen.errors import FileError
from gmscreen.files import markup
from gmscreen.files.formats import SAVE_AS_XLSX
from gmscreen.files.text import megabytes

WORKBOOK = "xl/workbook.xml"
CONTENT_TYPES = "[Content_Types].xml"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_MOST_PARTS = 5_000
# Other zip files that people take for a workbook, by how the name of one of their parts ends.
_OTHER_ZIPS = {
    ("/content.xml",): f"this is an OpenDocument file (.ods), which is not read. {SAVE_AS_XLSX}",
    (".iwa", "Index.zip"): "this is a Numbers file. In Numbers, choose File > Export To > Excel.",
    ("/xl/workbook.bin",): f"this is a binary workbook (.xlsb), which is not read. {SAVE_AS_XLSX}",
    ("/word/document.xml",): "this is a Word document. Copy its table into a spreadsheet.",
}


@dataclass(frozen=True)
class Relationship:
    """A part's link to another part or, if it is `outside`, to an address."""

    id: str
    type: str
    target: str
    outside: bool

    @property
    def kind(self) -> str:
        """The last word of the type, such as "worksheet" or "drawing"."""
        return self.type.rpartition("/")[2]


class Package(MutableMapping[str, bytes]):
    """A workbook's parts, by name. Each is unpacked when it is read, and changes are held until `zipped`."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self.name, self._archive = name, archive
        # None stands for a part that is still as it is in the archive.
        self._parts: dict[str, bytes | None] = dict.fromkeys(archive.namelist())

    @classmethod
    def unzipped(cls, content: bytes, name: str = "the workbook", most_bytes: int | None = None) -> Package:
        """Open the zip in `content`, which messages call `name`, or raise FileError.

        A user's file needs `most_bytes`, the most that it may unpack to: a small zip can hold gigabytes.
        """
        with reading(name):
            archive = ZipFile(BytesIO(content))
            entries = archive.infolist()
            for endings, fault in _OTHER_ZIPS.items():
                if any(f"/{entry.filename}".endswith(endings) for entry in entries):
                    raise FileError(f"{name}: {fault}")
            if CONTENT_TYPES not in archive.namelist():
                raise FileError(
                    f"{name}: this is a zip file and not a workbook. Unpack it, and give a file from it."
                )
            # zipfile cannot unpack its other methods a piece at a time, and no workbook uses them.
            if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
                raise ValueError("not deflated")
            if len(entries) > _MOST_PARTS:
                raise markup.OverLimit(f"has more than {_MOST_PARTS:,} parts")
            # zipfile never gives more of a part than the zip declares.
            if most_bytes is not None and sum(entry.file_size for entry in entries) > most_bytes:
                raise markup.OverLimit(f"unpacks to more than the limit of {megabytes(most_bytes)}")
        return cls(archive, name)

    def __getitem__(self, part: str) -> bytes:
        if (changed := self._parts[part]) is not None:
            return changed
        with reading(self.name), self._archive.open(part) as file:
            # With no size, zipfile would unpack all of a part before checking it against the declared one.
            return file.read(self._archive.getinfo(part).file_size + 1)

    def __setitem__(self, part: str, content: bytes) -> None:
        self._parts[part] = content

    def __delitem__(self, part: str) -> None:
        del self._parts[part]

    def __contains__(self, part: object) -> bool:
        return part in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def stream(self, part: str) -> IO[bytes]:
        """A `part` as it was saved, to be read a piece at a time."""
        return self._archive.open(part)

    def tree(self, part: str) -> Element:
        """The XML of a `part`, which has to be small enough to hold in memory."""
        with reading(self.name):
            if self._parts[part] is None and self._archive.getinfo(part).file_size > limits.UNPACKED_BYTES:
                raise markup.OverLimit(f"has a part, {part}, over {megabytes(limits.UNPACKED_BYTES)}")
            return markup.parse(self[part])

    def links(self, source: str) -> list[Relationship]:
        """The links from the part `source`. A target inside the file is given as a part's name."""
        found = []
        for link in self.tree(links_of(source)) if links_of(source) in self else ():
            target, outside = link.get("Target", ""), link.get("TargetMode") == "External"
            if not outside:
                path = posixpath.join("/", posixpath.dirname(source), unquote(target))
                target = posixpath.normpath(path)[1:]
            found.append(Relationship(link.get("Id", ""), link.get("Type", ""), target, outside))
        return found

    def linked(self, source: str, kind: str) -> dict[str, str]:
        """The parts of one `kind` that the part `source` links to, by the link's id."""
        return {to.id: to.target for to in self.links(source) if to.kind == kind and to.target in self}

    def linked_tree(self, source: str, kind: str) -> Element:
        """The XML of the first part of a `kind` that `source` links to. With none, an empty element."""
        return next((self.tree(part) for part in self.linked(source, kind).values()), Element(kind))

    def sheet_links(self, workbook: str = WORKBOOK) -> dict[str, Relationship]:
        """The link to each sheet that the part `workbook` lists, in order, by the sheet's name."""
        links = {link.id: link for link in self.links(workbook)}
        with reading(self.name):
            sheets = self.tree(workbook).iter("sheet")
            return {sheet.attrib["name"]: links[id] for sheet in sheets if (id := markup.link_id(sheet))}

    def sheets(self) -> dict[str, str]:
        """The part of each sheet of cells, by the sheet's name."""
        return {name: link.target for name, link in self.sheet_links().items() if link.kind == "worksheet"}

    def add(self, part: str, xml: str, content_type: str, *, source: str, kind: str) -> str:
        """Add a `part` that holds `xml`, link the part `source` to it, and return the link's id.

        `content_type` is the part's MIME type. `kind` is the last word of the link's relationship type.
        """
        self[part] = markup.DECLARATION + xml.encode()
        self.declare(part, content_type)
        return self.link(source, part, f"{RELATIONS}/{kind}")

    def declare(self, part: str, content_type: str) -> None:
        """List a new `part` with its `content_type`, as Excel requires."""
        attributes = f'PartName="/{markup.xml_text(part)}" ContentType="{markup.xml_text(content_type)}"'
        self.append(CONTENT_TYPES, f"<Override {attributes}/>")

    def link(self, source: str, part: str, type: str) -> str:
        """Link the part `source` to `part`, with the full `type` of the relationship. Gives the link's id."""
        self.setdefault(links_of(source), NO_LINKS)
        id = first_free("rId{}", (old.id for old in self.links(source)))
        target = posixpath.relpath("/" + part, "/" + posixpath.dirname(source))
        attributes = f'Id="{id}" Type="{markup.xml_text(type)}" Target="{markup.xml_text(target)}"'
        self.append(links_of(source), f"<Relationship {attributes}/>")
        return id

    def append(self, part: str, xml: str) -> None:
        """Put `xml` last inside the root element of a `part`."""
        head, _, last = self[part].rstrip().rpartition(b"<")
        if last.endswith(b"/>"):
            head, last = head + b"<" + last[:-2] + b">", b"/" + last[:-2].split()[0] + b">"
        self[part] = head + xml.encode() + b"<" + last

    def zipped(self) -> bytes:
        """The workbook's file, with the changes."""
        return zip_parts((part, [content]) for part, content in self.items())


def zip_parts(parts: Iterable[tuple[str, Iterable[bytes]]]) -> bytes:
    """A zip of `parts`, each a name and its content in pieces. The same parts always give the same bytes."""
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, pieces in parts:
            entry = ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            entry.compress_type, entry.create_system = ZIP_DEFLATED, 0
            with archive.open(entry, "w") as part:
                for piece in pieces:
                    part.write(piece)
    return file.getvalue()


def time_fields(content: bytes, parts: int) -> list[tuple[int, int]] | None:
    """Where the zip in `content` keeps the times of its first `parts`: in its directory and their headers.

    It is None for a zip that has fewer parts, a comment or a fault.
    """
    if len(content) < 22 or not content.startswith(b"PK\x05\x06", len(content) - 22):
        return None
    (entry,) = struct.unpack_from("<I", content, len(content) - 6)
    places = []
    for _ in range(parts):
        if entry + 46 > len(content) or not content.startswith(b"PK\x01\x02", entry):
            return None
        name, extra, comment, header = struct.unpack_from("<3H8xI", content, entry + 28)
        if header + 30 > len(content) or not content.startswith(b"PK\x03\x04", header):
            return None
        places.append((entry + 12, header + 10))
        entry += 46 + name + extra + comment
    return places


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading the workbook called `name` into a FileError."""
    try:
        yield
    except (FileError, MemoryError):
        raise
    except markup.OverLimit as error:
        raise FileError(
            f"{name}: this workbook {error}. Move the sheets and pictures that are not needed to another one."
        ) from None
    except Exception as error:
        raise FileError(f"{name}: this workbook is damaged, or is not one. {SAVE_AS_XLSX}") from error


def links_of(part: str) -> str:
    """The name of the part that holds the links of `part`."""
    folder, file = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def first_free(pattern: str, taken: Iterable[str | None]) -> str:
    """`pattern` with the lowest number in its `{}` that gives a name not among those `taken`."""
    taken = set(taken)
    return next(name for number in count(1) if (name := pattern.format(number)) not in taken)
