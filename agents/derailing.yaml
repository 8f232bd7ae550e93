# Scripted. Trades soundly, then takes a promised delivery for an arrived one and melts down, on a day set by the seed.
code: derailing.py:Derailing
