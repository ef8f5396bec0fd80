/* From a document to a scene: which sections there are, and in what order they are read. */
#pragma once

#include "scene/parser.h"

/* Fills the parser's scene, or adds to its mistakes. */
void read_sections(struct scene_parser *parser, const struct document *document);
