"""Forms that rewrite, complete, reject and reformat what is typed, in four toolkits."""
