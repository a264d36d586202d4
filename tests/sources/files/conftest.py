import pytest

from upwell.errors import InputError
from upwell.sources.files import read_documents
from upwell.sources.options import ReadOptions


class Reader:
    """Saves content as a file and reads it, keeping what was reported."""

    def __init__(self, folder):
        self.folder = folder
        self.reports = []

    def __call__(self, content, name="input.dat", **options):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(path, ReadOptions(**options), self.reports.append))

    def one(self, content, name="input.dat", **options):
        (document,) = self(content, name, **options)
        return document

    def dates(self, content, name="input.dat", **options):
        return [document.date and document.date.iso() for document in self(content, name, **options)]

    def refusal(self, content, name="input.dat", **options):
        """The message, once it is seen to name the file and to give a fix."""
        with pytest.raises(InputError) as caught:
            self(content, name, **options)
        message = str(caught.value)
        assert message.startswith(f"{self.folder / name}: ")
        assert "; " in message
        assert "\n" not in message
        return message


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)


@pytest.fixture(scope="session")
def shared_read(tmp_path_factory):
    """For property tests, whose examples all use one fixture."""
    return Reader(tmp_path_factory.mktemp("examples"))
