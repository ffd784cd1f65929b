"""How fast and how small Deskhand is, beside a baseline that is measured in the same run."""
