"""What is wrong with this pose log or camera set?"""
