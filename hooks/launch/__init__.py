"""Start a script on this node's cards, in the place that a scheduler gave it."""
