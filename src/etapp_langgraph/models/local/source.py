"""Where a local model's weights come from: the hub, a folder, or an adapter over either."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.schema.base import JsonDict

_ADAPTER_CONFIG = "adapter_config.json"
_MODEL_FILES = re.compile(
    r"(adapter_|generation_)?config\.json|(tokenizer|chat_template).*|(adapter_|pytorch_)?model.*\.(safetensors|bin)"
)


@dataclass(frozen=True)
class ModelSource:
    name: str
    base: str
    """The hub id or folder of the full model."""
    adapter: Path | None = None
    fingerprint: str | None = None
    """Of the files in a folder, which can change under the same name."""

    def identity(self) -> JsonDict:
        details = {"base_model": self.adapter and self.base, "fingerprint": self.fingerprint}
        return {"name": f"local:{self.name}", **{key: value for key, value in details.items() if value}}


def find_source(name: str) -> ModelSource:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if folder.is_file():
            raise ModelSetupError(f"{name} is a file. Give the folder that holds the model or the adapter.")
        if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
            raise ModelSetupError(f"{name} is neither a folder nor a Hugging Face model id such as owner/name.")
        return ModelSource(name, name)
    if (folder / _ADAPTER_CONFIG).is_file():
        base = _base_of(folder / _ADAPTER_CONFIG)
        return ModelSource(name, base, folder.absolute(), _fingerprint(folder, Path(base)))
    if not (folder / "config.json").is_file():
        raise ModelSetupError(f"{name} holds no model: it has neither config.json nor {_ADAPTER_CONFIG}.")
    return ModelSource(name, str(folder.absolute()), fingerprint=_fingerprint(folder))


def _base_of(config: Path) -> str:
    try:
        base = json.loads(config.read_bytes())["base_model_name_or_path"]
    except (OSError, ValueError, LookupError, TypeError):
        base = None
    if not base or not isinstance(base, str):
        raise ModelSetupError(f"{config} does not name its base model in base_model_name_or_path.")
    return base


def _fingerprint(*folders: Path) -> str:
    total = hashlib.sha256()
    for folder in filter(Path.is_dir, folders):
        for path in sorted(folder.iterdir()):
            if _MODEL_FILES.fullmatch(path.name) and path.is_file():
                with path.open("rb") as file:
                    total.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]
