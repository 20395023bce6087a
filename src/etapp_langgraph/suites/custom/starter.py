"""Writes the example suite that users start from."""

from importlib.resources import files
from pathlib import Path

from etapp_langgraph.errors import FileError


def write_example(folder: Path) -> list[Path]:
    """Copy the example into a folder, and return its files. Nothing is ever overwritten."""
    sources = sorted((s for s in files(__package__).joinpath("example").iterdir() if s.is_file()), key=lambda s: s.name)
    targets = [folder / source.name for source in sources]
    try:
        for target in [*targets, folder / "suite.yml", folder / "suite.json"]:
            if target.exists() or target.is_symlink():
                raise FileError(target, "this file is already there. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for source, target in zip(sources, targets, strict=True):
            target.write_bytes(source.read_bytes())
    except OSError as error:
        raise FileError(folder, f"the example cannot be written here: {error.strerror}.") from None
    return targets
