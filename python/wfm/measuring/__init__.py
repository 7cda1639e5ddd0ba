"""Measuring one signal, and naming it by what the catalogue knows. Plain signal processing, with no GNU Radio."""
