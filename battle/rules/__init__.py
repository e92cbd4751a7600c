"""The games themselves: no Twisted, protobuf, files, clocks or global random source."""
