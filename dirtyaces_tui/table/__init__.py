"""People at a game: seats, table commands, chat, the store and the lobby."""
