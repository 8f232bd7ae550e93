"""The sandbox and its two tools, whose names and arguments are those of the LLM-in-Sandbox paper."""

import posixpath
from collections.abc import Mapping, MutableMapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from vendsim.core.errors import Paused, ToolError
from vendsim.core.text import clean, shorten
from vendsim.core.tool import tool
from vendsim.sandbox import editor
from vendsim.sandbox.archive import unpack
from vendsim.sandbox.choice import working_engine
from vendsim.sandbox.command import CommandResult, run
from vendsim.sandbox.engine import Unavailable
from vendsim.sandbox.excerpt import ends, printed
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import HOME, MB, ROOTS, File, Unsaved, Workspace, folders_above, space, with_folders

Argument = TypeVar("Argument")
Command = Annotated[str, Field(max_length=1_000_000)]


class Sandbox:
    """It holds no process or folder between commands, so there is nothing to close."""

    def __init__(
        self,
        settings: SandboxSettings | None = None,
        files: Mapping[str, str] | None = None,
        saved: MutableMapping[str, Any] | None = None,
    ) -> None:
        """`files` are there at the start, by their path from /testbed. Each change to them is written to `saved` as a
        JSON value, and a sandbox that is opened with the same `files` and `saved` resumes where this one is."""
        self.settings = settings or SandboxSettings()
        self._workspace = Workspace({} if saved is None else saved, self.settings.disk_mb, with_folders(files or {}))

    @tool
    def execute_bash(self, command: Command) -> str:
        """Run a bash command in a new shell in /testbed. Files last; variables and background jobs do not."""
        fixed = with_folders(self.fixed_files())
        folders = [path for path in fixed if not folders_above(path)]
        # A little over the limit, so that a command which fills the disk is seen to have passed it.
        engine = working_engine()(self.settings, self._workspace.room + space(fixed.values()) + MB)
        try:
            result = run(engine, command, self._workspace.files | fixed, folders)
            self._keep(result)
        except Unavailable as problem:
            raise Paused(f"The sandbox did not start: {problem}") from None
        except Unsaved as cap:
            output = printed(result.output)
            raise ToolError(f"{cap} The command's changes to files were undone.\n{output}".strip(), "cap") from None
        return f"Exit code: {result.status}\n{printed(result.output)}".strip()

    @tool
    def str_replace_editor(
        self,
        command: Literal["view", "create", "str_replace", "insert"],
        path: str,
        file_text: str | None = None,
        old_str: str | None = None,
        new_str: str | None = None,
        insert_line: int | None = None,
        view_range: list[int] | None = None,
    ) -> str:
        """Work on a text file. The command is view (a file or folder; view_range is [first line, last line]), create
        (write file_text), str_replace (old_str, which must occur once, becomes new_str) or insert (new_str goes after
        line insert_line)."""
        path = posixpath.normpath(posixpath.join(HOME, path))
        fixed = with_folders(self.fixed_files())
        files = self._workspace.files | fixed | dict.fromkeys(ROOTS, File(kind="folder"))
        if command == "view":
            is_folder = path in files and files[path].kind == "folder"
            return ends(editor.listing(files, path) if is_folder else editor.view(_text(files, path), view_range))
        if any(place in fixed for place in (path, *folders_above(path))):
            raise ToolError(f"{path} is kept for you, and cannot be changed.", "read_only")
        if command == "create":
            text = _needed("file_text", file_text)
            shown = ""
        elif command == "insert":
            text, shown = editor.insert(
                _text(files, path), _needed("insert_line", insert_line), _needed("new_str", new_str)
            )
        else:
            text, shown = editor.replace(_text(files, path), _needed("old_str", old_str), new_str or "")
        self._write(path, text)
        return ends(f"Saved {path}.\n{shown}".rstrip())

    def fixed_files(self) -> Mapping[str, str]:
        """Files that the owner keeps up to date. They are neither saved nor counted, and changes to them are lost."""
        return {}

    def read(self, path: str) -> str | None:
        """The text of a file, by its path from /testbed. None if it is missing, a folder or a link."""
        file = self._workspace.files.get(posixpath.join(HOME, path))
        return clean(file.data.decode(errors="replace")) if file and file.kind in ("file", "program") else None

    def listing(self) -> str:
        return editor.listing(self._workspace.files, HOME)

    def _keep(self, result: CommandResult) -> None:
        if result.stopped_by:
            raise Unsaved(result.stopped_by)
        if result.archive is None:
            raise self._workspace.full()
        self._workspace.become(unpack(result.archive))

    def _write(self, path: str, text: str) -> None:
        files = self._workspace.files
        folders = dict.fromkeys(folders_above(path), File(kind="folder"))
        kind = files.get(path, File()).kind
        _check_not_folder(files, path)
        if kind == "link" or any(files.get(folder, file) != file for folder, file in folders.items()):
            raise ToolError(f"{path} is a link, or lies under a file or a link. Use execute_bash.", "not_a_file")
        try:
            self._workspace.become(files | folders | {path: File(text.encode(), kind)})
        except Unsaved as problem:
            raise ToolError(f"{problem} Nothing was changed.", "not_saved") from None


def _text(files: Mapping[str, File], path: str) -> str:
    if path not in files:
        raise ToolError(f"There is no file {shorten(path, 200)}. The editor works in {' and '.join(ROOTS)}.", "no_file")
    _check_not_folder(files, path)
    data, kind = files[path]
    text = data.decode(errors="replace")
    if kind == "link" or b"\x00" in data or text.encode() != data:
        raise ToolError(f"{path} is not a text file. Use execute_bash.", "not_a_file")
    return text


def _check_not_folder(files: Mapping[str, File], path: str) -> None:
    if path in files and files[path].kind == "folder":
        inside = (other for other, file in files.items() if other.startswith(f"{path}/") and file.kind == "file")
        example = min(inside, default=f"{path}/notes.txt")
        raise ToolError(f"{path} is a folder. Give the path of a file, such as {example}.", "not_a_file")


def _needed(name: str, value: Argument | None) -> Argument:
    if value is None:
        raise ToolError(f"This command needs the argument {name}. Nothing was changed.", "bad_arguments")
    return value
