"""Which pixel does this point land on, and why is it not visible?"""
