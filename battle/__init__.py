"""A self-hosted Battleship server. Its modules are private: see docs/compatibility.md."""
