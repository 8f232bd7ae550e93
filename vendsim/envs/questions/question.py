"""One record of a question set, in the paper's format."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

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

    @field_validator("ground_truth", mode="before")
    @classmethod
    def _as_text(cls, truth: object) -> object:
        return json.dumps(truth, default=str) if isinstance(truth, dict | list | bool) else truth

    @field_validator("input_files", mode="before")
    @classmethod
    def _as_map(cls, files: Any) -> object:
        """Parquet gives a map as pairs, and fills a struct with nulls for the files of other records."""
        try:
            files = dict((json.loads(files) if files and isinstance(files, str) else files) or {})
        except (ValueError, TypeError, RecursionError):
            raise ValueError("must map file names to their text, as an object or as JSON in a string") from None
        return {name: text for name, text in files.items() if text is not None}

    @field_validator("input_files")
    @classmethod
    def _plainly_named(cls, files: dict[str, str]) -> dict[str, str]:
        paths = {f"{DOCUMENTS}/{name}": name for name in files}
        for path, name in paths.items():
            if not is_keepable(path) or any(folder in paths for folder in folders_above(path)):
                raise ValueError(f"has {shorten(name, 60)!r}, which cannot name a file inside {DOCUMENTS}")
        return files
