"""Stands between a page and its daemon, to do what a bad link or a slow clock would."""

import json


class Wire:
    """`attach` is a visitor's `prepare`. `edit` may change each message on its way to the page."""

    def __init__(self):
        self.edit = lambda message: None
        self.sent = []
        self._held = None
        self._down = False

    def attach(self, context):
        context.route_web_socket("**/ws", self._connect)

    def _connect(self, page):
        if self._down:
            # Left unanswered, until the page gives up on it or `mend` closes it.
            self._page, self._server = page, None
            return
        self._page, self._server = page, page.connect_to_server()
        page.on_message(self._from_page)
        self._server.on_message(lambda text: self.tell(**json.loads(text)))

    def _from_page(self, text):
        self.sent.append(json.loads(text))
        if self._held is None:
            self._server.send(text)
        else:
            self._held.append(text)

    def tell(self, **message):
        """As if from the server."""
        self.edit(message)
        self._page.send(json.dumps(message))

    def ask(self, **message):
        """As if from the page."""
        self._server.send(json.dumps(message))

    def latest(self, kind):
        return next(message[kind] for message in reversed(self.sent) if kind in message)

    def stall(self):
        self._held = []

    def deafen(self):
        """The page hears no more on this connection."""
        self._server.on_message(lambda text: None)

    def flow(self):
        held, self._held = self._held, None
        for text in held:
            self._server.send(text)

    def cut(self):
        self._down = True
        self._held = None
        self._server.close()
        self._page.close()

    def mend(self):
        self._down = False
        if self._server is None:
            self._page.close()
