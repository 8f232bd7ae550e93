# A model that uses all the shop's tools itself. When its window fills, it is cut deep.
# Its memory is the scenario's choice, or else a scratchpad.
subagent: false
