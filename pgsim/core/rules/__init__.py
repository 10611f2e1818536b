"""The rules, as inline Cython that is compiled into the engine. Nothing here knows of players."""
