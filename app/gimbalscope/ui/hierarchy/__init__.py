"""Where does this child end up, and why is it sheared or mirrored?"""
