"""OmniParser's published models, in place of our own."""
