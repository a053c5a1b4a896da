"""What happens when I compose, aim, interpolate or steer?"""
