import pytest

from tests.support.small_system import RULES, saved


@pytest.fixture
def gib(redouble, tmp_path, monkeypatch):
    """Gives the output after the banner. `typed` has its lines parted by bars."""
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, RULES, "small")

    def run(switches, file=None, typed=""):
        arguments = switches.split()
        if file is not None:
            (tmp_path / "deal").write_bytes(file if isinstance(file, bytes) else file.encode())
            arguments.append("deal")
        result = redouble("gib", *arguments, script=typed.replace("|", "\n"))
        return result._replace(out=result.out.partition("\n\n")[2])

    return run
