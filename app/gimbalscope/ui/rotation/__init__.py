"""What is this rotation, in every form and every engine? Why does it lock?"""
