"""The syntax in which a Python program writes a condition, such as `north.hcp >= 15`."""
