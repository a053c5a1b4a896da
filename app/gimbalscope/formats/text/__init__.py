"""Reads a pose from pasted text by its structure. Nothing in the text is ever run.

lexer (tokens) -> blocks (runs of numbers, with the words that led to them) -> shapes (what one
block means) -> reader (which block is the rotation, and which the position). `dialects` holds
what each tool's text looks like.
"""
