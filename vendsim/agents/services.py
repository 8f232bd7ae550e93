"""What the runner lends to an agent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from vendsim.agents.model_server import MeteredModel, ModelServer
from vendsim.agents.notes import Notebook
from vendsim.agents.sizes import WINDOW_RULES
from vendsim.core.model import Model
from vendsim.core.records import Recorder


@dataclass(frozen=True)
class AgentServices:
    operator: int
    model: Model
    notebook: Notebook
    record: Recorder
    window_rules: int = WINDOW_RULES
    note_anomaly: Callable[[str], None] = lambda text: None
    """Takes a sentence that says how the run is unlike its label."""
    has_own_agent: bool = False
    """The agent is a user's class or program, so calls outside our conversation choose its actions."""

    @cached_property
    def metered_model(self) -> MeteredModel:
        return MeteredModel(self.model, decides=self.has_own_agent)

    @cached_property
    def server(self) -> ModelServer:
        """It listens only once its address has been asked for."""
        return ModelServer(self.metered_model)

    def close(self) -> None:
        self.server.close()
        self.notebook.close()
