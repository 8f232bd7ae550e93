"""Files enter and leave a sandbox as tar archives, held in memory. One that comes out is not trusted."""

import io
import tarfile
from collections.abc import Mapping
from functools import lru_cache

from vendsim.sandbox.workspace import ROOTS, File, Unsaved

_TYPES = {"link": tarfile.SYMTYPE, "folder": tarfile.DIRTYPE}
_END = bytes(2 * tarfile.BLOCKSIZE)


def pack(files: Mapping[str, File]) -> bytes:
    parts = []
    for path, (data, kind) in sorted(files.items()):
        target = data if kind == "link" else b""
        body = b"" if kind == "link" else data
        parts += [_header(path, kind, len(body), target), body, bytes(-len(body) % tarfile.BLOCKSIZE)]
    return b"".join([*parts, _END])


def unpack(archive: bytes) -> dict[str, File]:
    """Sockets, pipes and devices are left behind."""
    try:
        if not archive.endswith(_END):
            raise tarfile.ReadError
        with tarfile.open(fileobj=io.BytesIO(archive), mode="r:", encoding="utf-8") as tar:
            members = [member for member in tar if f"/{member.name}" not in ROOTS]
        return {f"/{member.name}": file for member in members if (file := _file(member, archive))}
    except (tarfile.TarError, ValueError, RecursionError):
        raise Unsaved("The files could not be read back.") from None


@lru_cache(maxsize=8192)
def _header(path: str, kind: str, size: int, target: bytes) -> bytes:
    member = tarfile.TarInfo(path.lstrip("/"))
    member.type = _TYPES.get(kind, tarfile.REGTYPE)
    member.size = size
    member.mode = 0o644 if kind == "file" else 0o755
    member.linkname = target.decode(errors="surrogateescape")
    return member.tobuf(tarfile.GNU_FORMAT, "utf-8")


def _file(member: tarfile.TarInfo, archive: bytes) -> File | None:
    if member.isdir():
        return File(kind="folder")
    if member.issym():
        return File(member.linkname.encode(errors="surrogateescape"), "link")
    # A slice, so that no header can claim more bytes than came.
    data = archive[member.offset_data : member.offset_data + member.size]
    return File(data, "program" if member.mode & 0o100 else "file") if member.isreg() else None
