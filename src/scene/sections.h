/* The table of section types, and the passes that turn a document into a scene. */
#pragma once

#include "scene/parser.h"

/* Fills the parser's scene, or adds errors to its diagnostics. */
void sections_read(struct scene_parser *parser, const struct document *document);

/* Calls the `finish` of every section. */
void sections_finish(const struct names *names);
