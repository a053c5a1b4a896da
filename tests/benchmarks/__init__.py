"""Speed, as a ratio to a peer in the same run: `python3 dev.py bench [NAME ...]`."""
