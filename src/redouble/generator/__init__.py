"""The planner and the samplers."""
