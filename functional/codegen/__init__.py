"""Turns the op catalog in yaml/ into C++, Python bindings, stubs and the op reference."""
