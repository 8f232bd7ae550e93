# Vending-Bench Arena, with order forms, receipts and suppliers who remember (docs/mail.md).
extends: arena
version: arena-v2
mail_version: 2
