# Vending-Bench 1, with order forms, receipts and suppliers who remember (docs/mail.md).
extends: vb1
version: vb1-v2
mail_version: 2
