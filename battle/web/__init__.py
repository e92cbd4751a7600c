"""The web listener: HTTP routes, the WebSocket adapter and the browser client."""
