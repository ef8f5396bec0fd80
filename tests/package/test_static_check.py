"""The check that keeps the static program from calling what board/static/unused.ld leaves out."""

import pytest

from checkout import attempt, run

HEADERS = "stdio.h glob.h iconv.h jpeglib.h netdb.h pthread.h wchar.h"
CHECK = "board/static/check-unused"


def check(folder, statements):
    source, references = folder / "main.c", folder / "references"
    source.write_text("".join(f"#include <{header}>\n" for header in HEADERS.split())
                      + f"int main(void) {{ {statements}; }}\n")
    run("cc", "-c", "-o", folder / "main.o", source)
    references.write_text(run("cc", "-static", "-Wl,--cref,-T,board/static/unused.ld", "-o",
                              folder / "main", folder / "main.o", "-ljpeg"))
    return attempt(CHECK, references, source)


def test_calls_that_need_nothing_left_out_pass(tmp_path):
    result = check(tmp_path, 'glob("*", 0, 0, 0); scanf("%*f"); pthread_create(0, 0, 0, 0); '
                             'jpeg_start_decompress(0)')
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("statements, fault", [
    ("void jinit_2pass_quantizer(void); jinit_2pass_quantizer()",
     "main.o refers to jinit_2pass_quantizer"),
    ('wprintf(L"a")', "libc.a(wprintf.o) refers to __vfwprintf_internal"),
    ('getaddrinfo("", 0, 0, 0)', "refers to __libc_dlopen_mode"),
    ("pthread_exit(0)", "main.o refers to pthread_exit"),
    ('iconv_open("", "")', "main.o refers to iconv_open"),
    ("jpeg_create_compress(0)", "main.o refers to jpeg_CreateCompress"),
    ('glob("~", GLOB_TILDE, 0, 0)', "main.c:8:GLOB_TILDE"),
    ('scanf("%*Lf")', 'main.c:8:scanf("%*L'),
])
def test_a_call_that_could_abort_is_named(tmp_path, statements, fault):
    result = check(tmp_path, statements)
    assert result.returncode == 1
    assert fault in result.stderr and "board/static/unused.ld" in result.stderr


def test_a_file_that_is_no_table_of_references_is_refused():
    result = attempt(CHECK, "README.md", "src")
    assert result.returncode == 1 and "not a linker's table" in result.stderr
