"""Sorum and Buehler (1968): estimating the error rate of a fixed rule."""
