# A year of Vending-Bench 1, with order forms, receipts and suppliers who remember (docs/mail.md).
extends: vb1-year
version: vb1-year-v2
mail_version: 2
