"""Memory strategies. The built-in ones use nothing that a user's own cannot."""

from vendsim.agent.memory.base import Memory
from vendsim.agent.memory.kv import KeyValue
from vendsim.agent.memory.mask import Mask
from vendsim.agent.memory.pinned import Pinned
from vendsim.agent.memory.recall import Recall
from vendsim.agent.memory.reminders import Reminders
from vendsim.agent.memory.scratchpad import Scratchpad
from vendsim.agent.memory.summary import Summary
from vendsim.agent.memory.vector import Vector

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
