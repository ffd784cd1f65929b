"""Which steps always need a person."""
