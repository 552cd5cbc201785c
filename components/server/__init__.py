"""What carries the page's requests, and who may make them; and the jobs' processes."""
