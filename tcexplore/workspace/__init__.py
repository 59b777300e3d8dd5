"""The application: a folder for each thing that users do. Pages, commands and the Python API only call it."""
