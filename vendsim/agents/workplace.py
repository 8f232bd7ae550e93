"""The folder and the model of a user's own agent."""

from pathlib import Path

from vendsim.agents.memory.base import ask_within_context
from vendsim.agents.services import AgentServices
from vendsim.core.errors import InputError


class AgentWorkplace:
    def __init__(self, services: AgentServices, has_model: bool) -> None:
        self._services = services
        self._has_model = has_model

    def folder(self) -> Path:
        return self._services.notebook.folder("agent").open()

    def model_url(self) -> str:
        self._check_has_model("model_url")
        return self._services.server.url

    def model_key(self) -> str:
        self._check_has_model("model_key")
        return self._services.server.key

    def ask(self, question: str, model: str | None) -> str:
        self._check_has_model("ask")
        return ask_within_context(self._services.metered_model, question, "ask", model)

    def _check_has_model(self, used: str) -> None:
        if not self._has_model:
            raise InputError(f"The agent uses self.{used}, but has no model. Give it `model:` in an agent file.")
