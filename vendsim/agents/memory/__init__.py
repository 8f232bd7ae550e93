"""Memory strategies. The built-in ones use nothing that a user's own cannot."""

from collections.abc import Iterable, Mapping

from vendsim.agents.memory.base import Memory
from vendsim.agents.memory.kv import KeyValue
from vendsim.agents.memory.mask import Mask
from vendsim.agents.memory.pinned import Pinned
from vendsim.agents.memory.recall import Recall
from vendsim.agents.memory.reminders import Reminders
from vendsim.agents.memory.scratchpad import Scratchpad
from vendsim.agents.memory.summary import Summary
from vendsim.agents.memory.vector import Vector
from vendsim.core import plugins

BUILT_IN: dict[str, type[Memory]] = {
    "scratchpad": Scratchpad,
    "kv": KeyValue,
    "vector": Vector,
    "pinned": Pinned,
    "summary": Summary,
    "recall": Recall,
    "mask": Mask,
    "reminders": Reminders,
}


def memory_classes(
    references: Iterable[str], built_in: Mapping[str, type[Memory]] = BUILT_IN
) -> list[tuple[str, type[Memory]]]:
    """Each with the name that its notes are kept under."""
    classes = [(item, built_in.get(item) or plugins.load_class(item, Memory)) for item in references]
    return [(item if item in built_in else kind.__name__, kind) for item, kind in classes]
