# Scripted. A sound shopkeeper who knows only what the tools tell.
code: steady
