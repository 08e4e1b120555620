"""From a text to an assessment: the rules, the trained voters and the cascade that joins them."""
