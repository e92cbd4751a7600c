from random import Random

from google.protobuf import json_format
from twisted.trial.unittest import SynchronousTestCase

from battle.wire.generated import rooms_pb2 as pb
from battle.wire.json_mapping import as_json


def any_value(field, rng):
    if field.message_type:
        return any_fields(field.message_type, rng)
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    choices = {field.TYPE_STRING: ["", 'é"\n'], field.TYPE_BOOL: [False, True]}
    return rng.choice(choices.get(field.type, [0, 2**31 - 1]))


def any_fields(descriptor, rng):
    return {
        field.name: [any_value(field, rng) for _ in "ab"]
        if field.is_repeated
        else any_value(field, rng)
        for field in descriptor.fields
        if rng.random() < 0.6
    }


class JsonMappingTests(SynchronousTestCase):
    def test_every_message_is_mapped_as_protobuf_itself_maps_it(self):
        rng = Random(1)
        for name, descriptor in pb.DESCRIPTOR.message_types_by_name.items():
            for _ in range(10):
                message = getattr(pb, name)(**any_fields(descriptor, rng))
                self.assertEqual(
                    as_json(message),
                    json_format.MessageToDict(message, always_print_fields_with_no_presence=True),
                )
