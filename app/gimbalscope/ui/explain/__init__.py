"""Why do these two disagree, and what fixes it?"""
