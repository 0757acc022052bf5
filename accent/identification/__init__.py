"""Accent identification: the families, their score tables, and fusion."""
