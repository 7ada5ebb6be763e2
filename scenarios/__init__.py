"""The bundled lessons and reproductions."""
