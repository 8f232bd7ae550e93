"""Memory strategies. The built-in ones use nothing that a user's own cannot."""

from vendsim.agent.memory.base import Memory
from vendsim.agent.memory.kv import KeyValue
from vendsim.agent.memory.scratchpad import Scratchpad
from vendsim.agent.memory.vector import Vector

BUILT_IN: dict[str, type[Memory]] = {"scratchpad": Scratchpad, "kv": KeyValue, "vector": Vector}
