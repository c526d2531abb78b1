from tests.support.server import launch_server, server, shared_server

__all__ = ["launch_server", "server", "shared_server"]
