from battle.wire.framing import FramedProtocol


class Collector(FramedProtocol):
    def __init__(self, limit):
        self.max_frame_bytes = limit
        self.frames = []
        self.failures = []

    def frame_received(self, body):
        self.frames.append(body)

    def framing_failed(self, reason):
        self.failures.append(reason)


def collect(chunks, limit=20_000):
    collector = Collector(limit)
    for chunk in chunks:
        collector.dataReceived(chunk)
    return collector.frames, collector.failures
