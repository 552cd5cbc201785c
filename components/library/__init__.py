"""The workspace in the page: what can be opened, uploaded, renamed and deleted."""
