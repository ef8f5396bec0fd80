/* kmsprite __complete WORD..., for the shell completions in board/install. */
#pragma once

#include "base/error.h"

/*
 * `words` is the command line after the program's name, up to the word at the cursor, which may be
 * empty. It ends with NULL.
 *
 * The first line printed is "files", "files EXTENSION..." or "no-files". Each later line is a
 * candidate, perhaps with a tab and a description. The shell drops those that do not match. In
 * "--name=value", files and candidates replace only the value.
 */
bool complete_words(char **words, struct error *error);
