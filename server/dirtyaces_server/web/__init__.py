"""Listens for browsers. It is imported only if the host asks for the page."""
