"""Memory strategies. The built-in ones use nothing that a user's own cannot."""

from vendsim.agents.memory.base import Memory
from vendsim.agents.memory.kv import KeyValue
from vendsim.agents.memory.mask import Mask
from vendsim.agents.memory.pinned import Pinned
from vendsim.agents.memory.recall import Recall
from vendsim.agents.memory.reminders import Reminders
from vendsim.agents.memory.scratchpad import Scratchpad
from vendsim.agents.memory.summary import Summary
from vendsim.agents.memory.vector import Vector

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
