"""Record one row in a real app, and run the job on the others with no edit."""
