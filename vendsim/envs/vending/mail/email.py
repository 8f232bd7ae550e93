"""An email, and the two jobs that stand between its words and the world."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from vendsim.envs.vending.mail.thread import Thread
from vendsim.envs.vending.world.clock import Minute
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import ParsedEmail


class Email(NamedTuple):
    id: int
    sent: Minute
    sender: str
    recipient: str
    subject: str
    body: str
    data: Mapping[str, Any] = {}
    """The facts that the body states, for scripted agents."""


class EmailParser(Protocol):
    def read(self, email: Email, thread: Thread) -> ParsedEmail | Instructions:
        """What the agent's email asks for. Version 1 reads each mail alone, and gives a `ParsedEmail`."""

    def word(self, draft: Email) -> str:
        """The final text of a supplier's email, whose draft states the facts plainly."""
