from contextlib import closing

import pytest

from redouble import Board, CancelledError, IllegalError, deals, write_boards
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import Progress
from redouble.services import boards as service
from redouble.services.boards import BoardFile, map_boards


@pytest.fixture
def path(tmp_path):
    write_boards(deals(count=4, seed=1), tmp_path / "set.pbn")
    return str(tmp_path / "set.pbn")


def refuse_second(board: Board):
    if board.number == 2:
        raise IllegalError("board 2 will not do")
    return -board.number


def test_progress_has_the_share_of_the_file(path, monkeypatch):
    monkeypatch.setattr(service, "_SECONDS_BEFORE_COUNTING", 0)
    monkeypatch.setattr(service, "_COUNTING_SECONDS", 60)
    heard = []
    list(map_boards(str, BoardFile(path), executor=INLINE, progress=heard.append))
    assert heard == [Progress(done, done / 4) for done in (1, 2, 3, 4)]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_faulty_board_is_skipped_in_its_turn(path, threads):
    events = []
    file = BoardFile(path, skip=lambda error: events.append(str(error)))
    results = map_boards(refuse_second, file, executor=Executor(threads), reject=file.reject)
    for _, answer in results:
        events.append(answer)
    assert events == [-1, f"{path}: board 2 will not do", -3, -4]


def test_without_skipping_a_faulty_board_ends_the_loop_and_names_the_file(path):
    file = BoardFile(path)
    with closing(map_boards(refuse_second, file, executor=INLINE, reject=file.reject)) as results:
        assert next(results)[1] == -1
        with pytest.raises(IllegalError, match=r"set\.pbn: board 2"):
            next(results)


def test_cancelling_keeps_the_boards_that_are_done(path):
    def cancel_after_two(progress):
        if progress.done == 2:
            raise CancelledError("enough")

    results = map_boards(str, BoardFile(path), executor=Executor(2), progress=cancel_after_two)
    assert [next(results)[0].number for _ in range(2)] == [1, 2]
    with pytest.raises(CancelledError):
        next(results)
