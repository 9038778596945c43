"""The client of Vix, which turns raw triangles into game-ready assets.

    vix.Client().retopo("mesh.glb", quads=5000).save("out.glb")

It needs only the standard library. Its imports are relative, so it also works as a part of another package.
"""

from ._async import AsyncArtefact, AsyncClient, AsyncJob
from ._client import Client
from ._errors import (BadInput, BadRequest, Cancelled, CannotWrite, DataLost, LimitExceeded, NoResult, NotAllowed,
                      NotFound, QueueFull, ServerUnavailable, VixError, VixWarning, WaitTimeout)
from ._job import Artefact, Job
from ._many import as_completed, wait_all
from ._mesh import Mesh
from ._snapshot import Progress
from ._types import File, Model

__all__ = [
    "Artefact", "AsyncArtefact", "AsyncClient", "AsyncJob", "BadInput", "BadRequest", "Cancelled", "CannotWrite",
    "Client", "DataLost", "File", "Job", "LimitExceeded", "Mesh", "Model", "NoResult", "NotAllowed", "NotFound",
    "Progress", "QueueFull", "ServerUnavailable", "VixError", "VixWarning", "WaitTimeout", "as_completed", "wait_all",
]
