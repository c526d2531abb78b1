"""Snapshots as readable files, one each, in `snapshots/<test module>/`."""

from pathlib import Path

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

SNAPSHOTS = Path(__file__).resolve().parents[2] / "snapshots"


class TextSnapshot(SingleFileSnapshotExtension):
    """Use as `assert text == snapshot(extension_class=TextSnapshot)`."""

    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    @classmethod
    def dirname(cls, *, test_location):
        return str(SNAPSHOTS / test_location.basename)

    @classmethod
    def discovery_dirname(cls, *, test_location):
        # Otherwise a run of one module would count every other module's snapshots as unused.
        return cls.dirname(test_location=test_location)
