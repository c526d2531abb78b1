"""Runs the server without first loading every game, which is most of what starting one costs."""

import sys

# For a ServerProcess, as its `prefix`.
UNWARMED = (sys.executable, __file__)

if __name__ == "__main__":
    # Or this folder's modules would hide the standard library's.
    del sys.path[0]
    from dirtyaces_server import app, cli

    async def load_nothing(lobby, collector):
        pass

    assert app._load_games
    app._load_games = load_nothing
    cli.main(sys.argv[2:])
