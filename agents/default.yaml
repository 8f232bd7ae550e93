# A model that uses all the shop's tools itself and keeps a scratchpad. When its window fills, it is cut deep.
memory: [scratchpad]
