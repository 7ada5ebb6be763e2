"""A debugger for bandit algorithms. `__init__.pyi` lists what plugins and scripts may import from here."""

import lazy_loader

# On first use, so that `--help` and unrelated pytest runs do not wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
