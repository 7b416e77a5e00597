"""How likely a condition is: counted exactly where possible, and otherwise sampled."""
