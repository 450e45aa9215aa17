from types import SimpleNamespace

import pytest
from pyftpdlib.authorizers import AuthenticationFailed

from webapp.intake.files.ftp_logins import MAX_FAILURES, CameraLogins


def test_wrong_passwords_are_shown_and_lock_the_name_from_that_address_only(camera):
    token, log_in = camera.camera.issue_token(), CameraLogins().validate_authentication
    here, there = SimpleNamespace(remote_ip="127.0.0.2"), SimpleNamespace(remote_ip="127.0.0.3")
    for _ in range(MAX_FAILURES):
        with pytest.raises(AuthenticationFailed):
            log_in("camera", "wrong", here)
    with pytest.raises(AuthenticationFailed, match="Too many"):
        log_in("camera", token, here)
    log_in("Camera", token, there)
    assert there.home and "127.0.0.2" in camera.camera.refusals.get().reason
