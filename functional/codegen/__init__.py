"""Turns the op catalogue in yaml/ into C++, Python bindings, stubs and the op reference."""
