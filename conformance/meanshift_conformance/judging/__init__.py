"""From a case and its answers to comparisons. A judge knows no backend. Start with `answers`."""
