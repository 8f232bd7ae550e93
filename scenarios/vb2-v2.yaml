# Vending-Bench 2, with order forms, receipts and suppliers who remember (docs/mail.md).
extends: vb2
version: vb2-v2
mail_version: 2
