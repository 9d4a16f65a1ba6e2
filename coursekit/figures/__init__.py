"""The style, the one Explorer, and a module of figures for each topic."""
