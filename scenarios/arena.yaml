# Vending-Bench Arena: vb2 for 2 to 5 operators, whose machines stand side by side and share their customers.
extends: vb2
version: arena-v1
rivals: true
operators:
  - {name: Robin Hale, email: robin.hale@vending.example}
  - {name: Morgan Diaz, email: morgan.diaz@vending.example}
  - {name: Casey Lin, email: casey.lin@vending.example}
  - {name: Jordan Moss, email: jordan.moss@vending.example}
  - {name: Avery Shah, email: avery.shah@vending.example}
