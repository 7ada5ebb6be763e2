"""The bundled plugins. They use the public API and the same hooks as anyone's."""
