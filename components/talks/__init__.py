"""Scenes, tours and presenter mode."""
