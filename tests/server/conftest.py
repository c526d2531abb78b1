from tests.support.transport import start_server

__all__ = ["start_server"]
