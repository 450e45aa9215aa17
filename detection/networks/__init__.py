"""Network blocks and architectures.

Ultralytics reads these variables when it is first imported. Without them it sends analytics, downloads
fonts and installs packages, and a mill's server is often offline. So every module that uses
Ultralytics imports this package first.
"""

import os
import tempfile

os.environ.setdefault("YOLO_OFFLINE", "true")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
os.environ.setdefault("YOLO_VERBOSE", "false")
_settings = tempfile.TemporaryDirectory(prefix="knotline-ultralytics-")
os.environ.setdefault("YOLO_CONFIG_DIR", _settings.name)
