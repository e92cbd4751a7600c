"""A klein route that returns a constant, with no guards and no log. Prints its port."""

from klein import Klein
from twisted.internet import reactor
from twisted.web.server import Site

if __name__ == "__main__":
    app = Klein()
    app.route("/")(lambda request: b"true\n")
    site = Site(app.resource())
    site.log = lambda request: None
    print(reactor.listenTCP(0, site, interface="127.0.0.1").getHost().port, flush=True)
    reactor.run()
