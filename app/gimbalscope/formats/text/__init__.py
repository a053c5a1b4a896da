"""Reads a pose from pasted text by its structure. Nothing in the text is ever run.

lexer (tokens) -> blocks (runs of numbers, with the words that led to them) -> parts (which block is
the rotation, and which the position) -> shapes (what a block means) -> reader. The facts about each
tool are in `dialects` and `calls`.
"""
