"""The journal, and what is learnt about apps."""
