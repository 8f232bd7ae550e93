"""One record of a question set, in the paper's format."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from vendsim.core.settings import Name
from vendsim.core.text import clean, shorten
from vendsim.sandbox.workspace import HOME, folders_above, is_keepable

DOCUMENTS = f"{HOME}/documents"
Text = Annotated[str, AfterValidator(clean)]


class Question(BaseModel):
    """Other fields are kept, for a user's own scorer."""

    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)

    id: Name
    domain: Name
    problem_statement: Text = Field(pattern=r"\S")
    ground_truth: Text = Field(pattern=r"\S")
    input_files: dict[str, Text] = {}
    qa_type: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_documents(cls, record: Any) -> object:
        """The paper's code also takes files under `documents`, where they may be a list of texts."""
        if not isinstance(record, dict) or not record.get("documents") or _file_map(record.get("input_files")):
            return record
        return record | {"input_files": _named(record["documents"])}

    @field_validator("ground_truth", mode="before")
    @classmethod
    def _as_text(cls, truth: object) -> object:
        return json.dumps(truth, default=str) if isinstance(truth, dict | list | bool) else truth

    @field_validator("input_files", mode="before")
    @classmethod
    def _as_map(cls, files: Any) -> object:
        if (found := _file_map(files)) is None:
            raise ValueError("must map file names to their text, as an object or as JSON in a string")
        return found

    @field_validator("input_files")
    @classmethod
    def _plainly_named(cls, files: dict[str, str]) -> dict[str, str]:
        paths = {f"{DOCUMENTS}/{name}": name for name in files}
        for path, name in paths.items():
            if not is_keepable(path) or any(folder in paths for folder in folders_above(path)):
                raise ValueError(f"has {shorten(name, 60)!r}, which cannot name a file inside {DOCUMENTS}")
        return files


def _file_map(files: Any) -> dict[str, Any] | None:
    """Parquet gives a map as pairs, and fills a struct with nulls for the files of other records."""
    try:
        pairs = dict((json.loads(files) if files and isinstance(files, str) else files) or {})
    except (ValueError, TypeError, RecursionError):
        return None
    return {name: text for name, text in pairs.items() if text is not None}


def _named(documents: Any) -> dict[str, Any]:
    if isinstance(documents, str) and not documents.lstrip().startswith(("[", "{")):
        documents = [documents]
    with suppress(ValueError, TypeError, RecursionError):
        documents = json.loads(documents)
    if isinstance(documents, list) and all(isinstance(text, str) for text in documents):
        digits = len(str(len(documents)))
        return {f"document-{number:0{digits}}.txt": text for number, text in enumerate(documents, 1)}
    is_map = isinstance(documents, dict | list) and not any(isinstance(item, dict) for item in documents)
    if not is_map or (files := _file_map(documents)) is None:
        raise ValueError("documents must be a list of texts, or map file names to their text")
    return files
