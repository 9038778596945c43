"""The shapes that arguments may take."""

from __future__ import annotations

import os
from typing import IO, Any, Dict, Iterable, Mapping, Protocol, Sequence, Tuple, Union

Json = Dict[str, Any]
PathName = Union[str, "os.PathLike[str]"]


class Stored:
    """A file that the server has already, and so is not sent."""

    def _reference(self) -> str:
        """Its name in a form. This waits for the job that makes it."""
        raise NotImplementedError


class HasFaces(Protocol):
    """A `vix.Mesh`, a `trimesh.Trimesh`, or their like."""

    @property
    def vertices(self) -> Any: ...

    @property
    def faces(self) -> Any: ...


class HasGeometry(Protocol):
    """A `trimesh.Scene`."""

    @property
    def geometry(self) -> Any: ...


Content = Union[PathName, bytes, bytearray, memoryview, IO[bytes]]
File = Union[Content, Stored]
Model = Union[File, HasFaces, HasGeometry, Tuple[Any, Any]]
FileWithParts = Union[File, Tuple[File, float]]
Files = Union[Iterable[PathName], Mapping[str, Content]]
Formats = Union[str, Sequence[str]]
