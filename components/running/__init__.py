"""What runs and studies share in the page: forms for settings, and progress."""
