# A model with a computer: files are its memory, code does its sums, and its history is there to search.
extends: default
memory: []
sandbox: true
