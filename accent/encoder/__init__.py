"""Accent identification from the pooled hidden layers of a pretrained speech encoder."""
