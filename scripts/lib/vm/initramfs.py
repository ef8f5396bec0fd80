"""The guest's only file system: busybox, kernel modules, and what the caller adds."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Mapping, Union

# What goes where in the guest: a file or folder of the host, or the contents themselves.
Files = Mapping[str, Union[Path, bytes]]

GUEST = Path(__file__).with_name("guest")


def program_files(program: Path) -> dict[str, Path]:
    """A program of the host as /bin/NAME in the guest, with the libraries that it loads."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    libraries = re.findall(r"(/\S+) \(0x", listing)
    return {f"/bin/{program.name}": program, **{path: Path(path) for path in libraries}}


def write_initramfs(archive: Path, modules: Mapping[str, bytes], files: Files) -> None:
    """The guest loads `modules` in their order as it boots."""
    write_archive(archive, {
        "/": GUEST,
        **program_files(Path("/bin/busybox")),
        "/etc/modules": "".join(f"{name}\n" for name in modules).encode(),
        **{f"/lib/modules/{name}": module for name, module in modules.items()},
        **files,
    })


def write_archive(archive: Path, files: Files) -> None:
    with tempfile.TemporaryDirectory() as tree, archive.open("wb") as output:
        for name, source in files.items():
            _place(source, Path(tree, name.lstrip("/")))
        subprocess.run("chmod -R u+w,a+rX . && find . | cpio --quiet -o -H newc -R 0:0",
                       shell=True, cwd=tree, stdout=output, check=True)


def _place(source: Union[Path, bytes], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(source, bytes):
        target.write_bytes(source)
    elif source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)
