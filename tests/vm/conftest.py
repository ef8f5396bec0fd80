import os
import platform

import pytest

from stage import PROGRAM, Stage, write_scenes
from vm import Hardware, Kernel, Machine, bochs, program_files


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """A folder of the host, which every guest has as /scenes."""
    folder = tmp_path_factory.mktemp("scenes")
    write_scenes(folder)
    return folder


@pytest.fixture(scope="session")
def boot(scenes):
    """Makes a machine of some hardware, with the program, the scenes and any other files."""
    if platform.machine() != "x86_64" and not os.environ.get("CI"):
        pytest.skip("the virtual machine needs an x86-64 host")
    kernel = Kernel.fetch()
    files = {**program_files(PROGRAM), "/scenes": scenes}
    return lambda hardware, more_files={}: Machine(kernel, hardware, {**files, **more_files})


@pytest.fixture(scope="session")
def machine(boot):
    """The usual machine. A test file that needs another has its own fixture of this name."""
    with boot(Hardware([bochs()])) as machine:
        machine.plug_keyboard()
        yield machine


@pytest.fixture
def stage(machine, scenes):
    stage = Stage(machine, scenes)
    yield stage
    stage.clear()
