"""From a person's clicks and keys, or a finished task, to a job."""
