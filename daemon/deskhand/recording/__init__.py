"""From doing something once to a job."""
