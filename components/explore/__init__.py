"""The Explore page and the views that work on any front."""
