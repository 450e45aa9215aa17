from tests.support import knotty_board


def test_a_quiet_side_is_graded_as_incomplete_and_the_missing_frame_completes_it(camera, pass_time):
    frames = knotty_board().frames()
    (url,) = set(camera.push_frames(frames, [1, 2]))
    pass_time(26)
    assert camera.read(url)["status"] == "receiving"
    pass_time(6)
    board = camera.read(url)
    assert (board["status"], board["incomplete_sides"], board["grade"]) == ("done", ["top"], "0")
    assert camera.push_frames(frames, [0]) == [url]
    pass_time(2)
    board = camera.read(url)
    assert (board["status"], board["incomplete_sides"], board["grade"]) == ("done", [], "2")


def test_a_side_whose_last_frame_never_came_is_incomplete(camera, pass_time):
    (url,) = set(camera.push_frames(knotty_board().frames(), [0, 1]))
    pass_time(32)
    assert camera.read(url)["incomplete_sides"] == ["top"]


def test_downtime_is_not_quiet_time(camera, pass_time):
    (url,) = camera.push_frames(knotty_board().frames(), [0])
    pass_time(600, site_is_up=False)
    pass_time(20)
    assert camera.read(url)["status"] == "receiving"
    pass_time(14)
    assert camera.read(url)["status"] == "done"


def test_a_board_goes_on_after_an_outage_longer_than_the_reuse_window(camera, pass_time):
    frames = knotty_board().frames()
    (url,) = set(camera.push_frames(frames, [0, 1], lot="L7"))
    pass_time(7200, site_is_up=False)
    assert camera.push_frames(frames, [2], lot="l7") == [url]
