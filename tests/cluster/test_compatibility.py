"""Nodes are upgraded in turn, so what crosses the bus may grow but must not change.

After adding a kind or a field, record it: python -m tests.cluster.test_compatibility
"""

import json
from importlib import import_module

import msgspec.inspect
import pytest

from tests.database.test_samples import SAMPLES

pytest.importorskip("txredisapi", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.matches.cluster import frames

SAMPLE = SAMPLES / f"bus-v{frames.VERSION}.json"


def structs_in(kind):
    if isinstance(kind, msgspec.inspect.StructType):
        yield kind
    for part in ("fields", "types", "item_types", "type", "item_type", "value_type"):
        inner = getattr(kind, part, ())
        for each in inner if isinstance(inner, tuple) else [inner]:
            yield from structs_in(each)


def shapes():
    """Each struct's fields, by its tag or else its name. A ? marks those with a default."""
    import_module("battle.service.node")
    messages = [each for each in frames.Message.__subclasses__() if "battle." in each.__module__]
    assert all(each.__struct_config__.tag for each in messages), "A message needs a tag."
    return {
        struct.tag or struct.cls.__name__: " ".join(
            field.encode_name + "?" * (not field.required) for field in struct.fields
        )
        for kind in msgspec.inspect.multi_type_info([frames.Frame, *messages])
        for struct in structs_in(kind)
    }


def test_every_recorded_kind_keeps_its_tag_and_gains_only_optional_fields_at_its_end():
    now = shapes()
    for tag, recorded in json.loads(SAMPLE.read_text()).items():
        assert tag in now, "A class that is renamed must keep its tag, with tag=."
        fields, before = now[tag].split(), recorded.split()
        assert fields[: len(before)] == before, tag
        assert all(each.endswith("?") for each in fields[len(before) :]), tag


def test_every_kind_and_field_is_recorded():
    assert shapes() == json.loads(SAMPLE.read_text()), __doc__


if __name__ == "__main__":
    SAMPLE.write_text(json.dumps(shapes(), indent=2, sort_keys=True) + "\n")
