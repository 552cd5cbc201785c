"""The Dash dashboard. It reads run folders and sends requests to the runner; `engine` does the science."""
