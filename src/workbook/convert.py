"""xls, xlsb and ods files, which LibreOffice turns into xlsx."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from . import limits
from .errors import WorkbookError

# Naming the filter keeps LibreOffice from opening a damaged file as plain text.
_FILTERS = {"xls": "MS Excel 97", "xlsb": "Calc MS Excel 2007 Binary", "ods": "calc8"}

_NEVER = "1"
_SETTINGS = {
    ("Common/Security/Scripting", "DisableMacrosExecution"): "true",
    ("Common/Security/Scripting", "MacroSecurityLevel"): "3",
    ("Common/Security/Scripting", "DisableActiveContent"): "true",
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks"): "true",
    ("Calc/Content/Update", "Link"): _NEVER,
    ("Calc/Formula/Load", "OOXMLRecalcMode"): _NEVER,
    ("Calc/Formula/Load", "ODFRecalcMode"): _NEVER,
}


def to_xlsx(data: bytes, extension: str) -> bytes:
    """Convert a copy, under a fresh profile that runs no macro and updates no link."""
    program = shutil.which("soffice")
    if program is None:
        raise WorkbookError(
            f"reading {extension} files needs LibreOffice: install it (on Debian, libreoffice-calc) so that "
            "soffice is on PATH, or save the file as xlsx"
        )
    with tempfile.TemporaryDirectory(prefix="sheetlattice-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        original, profile = folder / f"book.{extension}", folder / "profile"
        original.write_bytes(data)
        _write_profile(profile)
        options = "--headless", "--norestore", f"--infilter={_FILTERS[extension]}", "--convert-to", "xlsx"
        _run([program, f"-env:UserInstallation={profile.as_uri()}", *options, "--outdir", name, str(original)])
        if not (result := original.with_suffix(".xlsx")).exists():
            raise WorkbookError(f"LibreOffice cannot open this {extension} file: it is damaged, truncated or encrypted")
        return result.read_bytes()


def _write_profile(profile: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for (path, name), value in _SETTINGS.items()
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )


def _run(command: list[str]) -> None:
    """`soffice` is a launcher, so it gets a process group of its own, all of which is ended on a timeout or Ctrl-C."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        try:
            process.wait(limits.CONVERSION_SECONDS)
        except subprocess.TimeoutExpired:
            raise WorkbookError(
                f"LibreOffice did not convert the file within the limit of {limits.CONVERSION_SECONDS} seconds"
            ) from None
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    if sys.platform == "win32":
                        process.kill()
                    else:
                        os.killpg(process.pid, signal.SIGKILL)
