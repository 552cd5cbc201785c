"""Reservoirs that maximise transfer entropy (Kanemura and Kitano, 2024)."""
