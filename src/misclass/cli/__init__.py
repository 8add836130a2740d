"""The commands, and the reading and writing of tables."""
