/* Reads a scene's text and the files that it includes, as one list of sections. */
#pragma once

#include "scene/parser.h"

#define MAX_INCLUDE_DEPTH 32
#define MAX_INCLUDES 1000

/*
 * Fills `merged` and parser->sources. An included file's sections come before those of the file
 * that includes it. All [scene] sections become one, and so do all [keys]; in these the entries of
 * a later file come first. Returns false if a file cannot be read. Call document_finish() either
 * way.
 */
bool includes_read(struct scene_parser *parser, struct bytes text, struct document *merged);
