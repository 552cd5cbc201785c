"""Fronts: dominance, hypervolume and ways to choose a design. Knows no model."""
