"""The main job: the one co-operative game, with its server, files, client and grading."""
