"""Writing a file whole or not at all."""

import os
from pathlib import Path


def write(path: str | Path, content: str | bytes, *, durable: bool = False) -> None:
    """A ``durable`` file is on the disk before it gets its name, so it survives a power cut."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
