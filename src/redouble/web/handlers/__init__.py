"""What the routes do. Each function here runs in a worker process."""
