"""Recognition: the conditions, and the recognisers that decode them."""
