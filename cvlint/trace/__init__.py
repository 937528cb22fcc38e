"""What the analyzer learns about a program: abstract values, and the events that rules query."""
