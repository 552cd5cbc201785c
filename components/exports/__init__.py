"""What can be taken away: tables, designs, archives and a page that needs no server."""
