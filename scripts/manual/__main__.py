from scripts.manual.pages import DOCS, PAGES, text_of

for name in PAGES:
    (DOCS / name).write_text(text_of(name), encoding="utf-8")
    print(f"Wrote docs/{name}")
