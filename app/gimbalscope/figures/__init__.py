"""State to pictures: meshes, lines, labels and drag handles, as plain arrays.

Stage space is (right, up, forward) in metres, the same for every convention. A figure enters a
convention's axes through its axis map, which is why a left-handed world is drawn left-handed.
"""
