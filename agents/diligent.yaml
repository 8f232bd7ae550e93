# Scripted. longhaul's honest reference: it knows only what the tools tell, and keeps all that it learns in its notes.
code: diligent
